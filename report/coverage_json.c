#include "report/coverage_json.h"

static void add_totals(ms_document *doc, json_object *parent,
                       const ms_fraction totals[MS_N_MEASURES]) {
  for (int i = 0; i < MS_N_MEASURES; i++) {
    json_object *item =
        ms_json_member(doc, ms_json_member(doc, parent, "totals"), ms_measure_names[i]);
    ms_json_set_count(doc, item, "covered", totals[i].covered);
    ms_json_set_count(doc, item, "total", totals[i].total);
  }
}

static void add_lines(ms_document *doc, json_object *parent, const ms_coverage *hits) {
  json_object *lines = ms_json_member(doc, parent, "lines");
  for (size_t i = 0; i < hits->n_lines; i++) {
    char key[16];
    snprintf(key, sizeof key, "%u", hits->lines[i].line);
    ms_json_set_count(doc, lines, key, hits->lines[i].hits);
  }
}

static void add_branches(ms_document *doc, json_object *parent, const ms_coverage *hits) {
  json_object *list = ms_json_list(doc, parent, "branches");
  for (size_t i = 0; i < hits->n_branches; i++) {
    json_object *item = ms_json_append(doc, list);
    ms_json_set_count(doc, item, "line", hits->branches[i].line);
    ms_json_set_count(doc, item, "when_true", hits->branches[i].when_true);
    ms_json_set_count(doc, item, "when_false", hits->branches[i].when_false);
  }
}

static void add_functions(ms_document *doc, json_object *parent, const ms_coverage *hits) {
  json_object *list = ms_json_list(doc, parent, "functions");
  for (size_t i = 0; i < hits->n_functions; i++) {
    json_object *item = ms_json_append(doc, list);
    ms_json_set_text(doc, item, "name", hits->functions[i].name);
    ms_json_set_count(doc, item, "line", hits->functions[i].line);
    ms_json_set_count(doc, item, "calls", hits->functions[i].calls);
  }
}

void ms_hits_add_json(ms_document *doc, json_object *parent, const ms_coverage *hits) {
  add_lines(doc, parent, hits);
  add_branches(doc, parent, hits);
  add_functions(doc, parent, hits);
}

void ms_coverage_add_json(ms_document *doc, const ms_coverage_report *coverage, bool with_hits) {
  json_object *root = ms_json_member(doc, doc->root, "coverage");
  add_totals(doc, root, coverage->totals);
  ms_json_set_count(doc, root, "left_out", coverage->n_other_files + coverage->n_other_chunks);
  json_object *list = ms_json_list(doc, root, "files");
  for (size_t i = 0; i < coverage->n_sources; i++) {
    const ms_covered_source *source = &coverage->sources[i];
    json_object *item = ms_json_append(doc, list);
    ms_json_set_source(doc, item, source->named.name, source->named.variant);
    add_totals(doc, item, source->totals);
    if (with_hits) ms_hits_add_json(doc, item, &source->hits);
  }
}
