#include "recording/number.h"
#include "report/timeline_figures.h"
#include "report/timeline_formats.h"

static json_object *add_named(ms_document *doc, json_object *list, const Ms__SpanName *name) {
  json_object *item = ms_json_append(doc, list);
  ms_json_set_text(doc, item, "name", ms_text_of_bytes(name->text));
  if (name->place.len > 0) ms_json_set_text(doc, item, "place", ms_text_of_bytes(name->place));
  return item;
}

static void add_latency(ms_document *doc, json_object *list, const Ms__SpanName *name) {
  json_object *item = add_named(doc, list, name);
  ms_json_set_count(doc, item, "count", ms_latency_count(name));
  ms_json_set_count(doc, item, "p50", ms_latency_percentile(name, 50));
  ms_json_set_count(doc, item, "p99", ms_latency_percentile(name, 99));
  ms_json_set_count(doc, item, "max", name->longest);
  ms_json_set_count(doc, item, "total", name->total);
}

static void add_tag(ms_document *doc, json_object *list, const Ms__Timeline *timeline,
                    const ms_timeline_event *tag, bool as_text) {
  json_object *item = ms_json_append(doc, list);
  ms_json_set_text(doc, item, "key", ms_text_of_bytes(timeline->names[tag->name]->text));
  ms_number buffer;
  ms_tag_value value = ms_value_of_tag(timeline, tag, &buffer);
  if (value.is_literal && !as_text)
    ms_json_set_literal(doc, item, "value", value.text.data);
  else
    ms_json_set_text(doc, item, "value", value.text);
}

static void add_tree(ms_document *doc, json_object *parent, const ms_span_tree *tree,
                     bool tags_as_text) {
  ms_json_set_count(doc, parent, "process", tree->timeline->process);
  ms_json_set_count(doc, parent, "track", tree->root->track);
  ms_json_set_count(doc, parent, "shorter", tree->n_within + 1 - tree->n_shown);
  if (tree->may_be_partial) ms_json_set_flag(doc, parent, "partial", true);
  json_object *list = ms_json_list(doc, parent, "spans");
  for (size_t i = 0; i < tree->n_shown; i++) {
    const ms_timeline_span *span = tree->shown[i];
    json_object *item = add_named(doc, list, tree->timeline->names[span->name]);
    ms_json_set_text(doc, item, "kind", ms_text_of(ms_span_kind_names[span->kind]));
    ms_json_set_count(doc, item, "depth", span->depth - tree->root->depth);
    ms_json_set_count(doc, item, "after", span->start - tree->root->start);
    ms_json_set_count(doc, item, "duration", span->duration);
    if (span->is_unfinished) ms_json_set_flag(doc, item, "unfinished", true);
    json_object *tags = span->n_tags > 0 ? ms_json_list(doc, item, "tags") : NULL;
    for (size_t j = 0; j < span->n_tags; j++)
      add_tag(doc, tags, tree->timeline, &span->tags[j], tags_as_text);
  }
}

static void add_figures(ms_document *doc, const ms_timeline_figures *f, size_t n_states,
                        bool tags_as_text) {
  json_object *item = ms_json_member(doc, doc->root, "timeline");
  ms_json_set_count(doc, item, "states", n_states);
  ms_json_set_count(doc, item, "spans", f->n_spans);
  ms_json_set_count(doc, item, "unfinished", f->n_unfinished);
  ms_json_set_count(doc, item, "dropped", f->dropped);
  json_object *list = ms_json_list(doc, item, "names");
  for (size_t i = 0; i < f->n_latencies; i++) add_latency(doc, list, &f->latencies[i]);
  list = ms_json_list(doc, item, "slowest");
  for (size_t i = 0; i < f->n_slowest; i++)
    add_tree(doc, ms_json_append(doc, list), &f->slowest[i], tags_as_text);
}

int ms_timelines_add_json(ms_document *doc, const ms_report *report, bool tags_as_text) {
  ms_timeline_figures figures;
  int error = ms_figure_timelines(&figures, report);
  if (!error) add_figures(doc, &figures, report->recording->n_timelines, tags_as_text);
  ms_arena_free(&figures.arena);
  return error;
}
