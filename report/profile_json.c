#include "report/profile_figures.h"
#include "report/profile_formats.h"

static void set_weight(ms_document *doc, json_object *parent, const char *key,
                       const ms_profile_figures *f, ms_profile_weight weight) {
  json_object *item = ms_json_member(doc, parent, key);
  ms_json_set_count(doc, item, "samples", weight.samples);
  ms_json_set_count(doc, item, f->is_alloc ? "bytes" : "nanoseconds", weight.amount);
  if (f->is_alloc) ms_json_set_count(doc, item, "objects", weight.objects);
}

static json_object *add_place(ms_document *doc, json_object *list, const ms_profile_figures *f,
                              const Ms__ProfileFunction *function, unsigned line) {
  json_object *item = ms_json_append(doc, list);
  ms_json_set_text(doc, item, "name", ms_text_of_bytes(function->name));
  if (function->kind != MS__FRAME_KIND__FRAME_LUA) return item;
  ms_json_set_source(doc, item, ms_text_of_bytes(function->source),
                     ms_variant_of(&f->versions, function));
  ms_json_set_count(doc, item, "line", line);
  return item;
}

static void add_lists(ms_document *doc, json_object *parent, const ms_profile_figures *f) {
  json_object *list = ms_json_list(doc, parent, "functions");
  for (size_t i = 0; i < f->summary.n_functions; i++) {
    const ms_profile_row *row = &f->summary.functions[i];
    json_object *item = add_place(doc, list, f, row->function, row->function->line);
    set_weight(doc, item, "self", f, row->self);
    set_weight(doc, item, "total", f, row->total);
  }
  list = ms_json_list(doc, parent, "lines");
  for (size_t i = 0; i < f->lines.count; i++) {
    const ms_profile_part *part = &f->lines.items[i];
    set_weight(doc, add_place(doc, list, f, part->function, part->line), "total", f, part->weight);
  }
  list = ms_json_list(doc, parent, "labels");
  for (size_t i = 0; i < f->labels.count; i++) {
    const ms_profile_part *part = &f->labels.items[i];
    json_object *item = ms_json_append(doc, list);
    ms_json_set_text(doc, item, "key", ms_text_of_bytes(part->label->key));
    ms_json_set_text(doc, item, "value", ms_text_of_bytes(part->label->value));
    set_weight(doc, item, "total", f, part->weight);
  }
}

static void add_profile(ms_document *doc, const ms_profile_figures *f) {
  const Ms__Profile *profile = f->profile;
  json_object *item =
      ms_json_member(doc, ms_json_member(doc, doc->root, "profile"), ms_mode_names[profile->mode]);
  ms_json_set_count(doc, item, "duration", profile->duration);
  ms_json_set_count(doc, item, f->is_alloc ? "interval" : "hz",
                    f->is_alloc ? profile->interval : profile->hz);
  ms_json_set_real(doc, item, f->is_alloc ? "achieved_interval" : "achieved_hz", f->rate);
  ms_json_set_flag(doc, item, "too_few_samples", f->summary.total.samples < MS_TRUSTED_SAMPLES);
  set_weight(doc, item, "total", f, f->summary.total);
  set_weight(doc, item, "dropped", f, f->dropped);
  set_weight(doc, item, "unplaced", f, f->unplaced);
  set_weight(doc, item, "frameless", f, f->frameless);
  set_weight(doc, item, "cut", f, f->cut);
  add_lists(doc, item, f);
}

int ms_profiles_add_json(ms_document *doc, const ms_report *report) {
  int error = 0;
  size_t index = 0;
  for (const Ms__Profile *profile; !error && (profile = ms_next_profile(report, &index));) {
    ms_profile_figures figures;
    error = ms_figure_profile(&figures, report->recording, profile);
    if (!error) add_profile(doc, &figures);
    ms_arena_free(&figures.arena);
  }
  return error;
}
