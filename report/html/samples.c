// Profiles and timelines: the JSON report's figures, and the stacks and buckets behind them.
#include "recording/latency.h"
#include "recording/timeline_merge.h"
#include "report/html/page.h"
#include "report/profile_figures.h"
#include "report/profile_formats.h"
#include "report/timeline_formats.h"

enum { SLOWEST_SPANS = 100, BARS_PER_DOUBLING = 4 };

static void add_frames(ms_page *page, json_object *list, const Ms__Profile *profile,
                       const ms_versions *versions) {
  static const char *const kinds[] = {"lua", "c", "collector", "omitted"};
  ms_document *doc = &page->index;
  for (size_t i = 0; i < profile->n_functions; i++) {
    const Ms__ProfileFunction *function = profile->functions[i];
    json_object *item = ms_json_append(doc, list);
    bool is_known = (unsigned)function->kind < sizeof kinds / sizeof *kinds;
    ms_json_set_text(doc, item, "kind", ms_text_of(is_known ? kinds[function->kind] : "c"));
    ms_json_set_text(doc, item, "name", ms_text_of_bytes(function->name));
    ms_json_set_source(doc, item, ms_text_of_bytes(function->source),
                       ms_variant_of(versions, function));
    ms_json_set_count(doc, item, "line", function->line);
  }
}

static void add_label_sets(ms_page *page, json_object *list, const Ms__Profile *profile) {
  ms_document *doc = &page->index;
  for (size_t i = 0; i < profile->n_label_sets; i++) {
    const Ms__LabelSet *set = profile->label_sets[i];
    json_object *labels = ms_json_list(doc, ms_json_append(doc, list), "labels");
    for (size_t j = 0; j < set->n_labels; j++)
      ms_json_append_text(doc, labels,
                          ms_text_join(ms_text_of_bytes(set->labels[j]->key), "=",
                                       ms_text_of_bytes(set->labels[j]->value), &page->arena));
  }
}

static void add_stacks(ms_document *doc, json_object *item, const Ms__Profile *profile) {
  json_object *list = ms_json_list(doc, item, "nodes");
  for (size_t i = 0; i < profile->n_nodes; i++) {
    ms_json_append_count(doc, list, profile->nodes[i]->parent);
    ms_json_append_count(doc, list, profile->nodes[i]->function);
    ms_json_append_count(doc, list, profile->nodes[i]->line);
  }
  list = ms_json_list(doc, item, "samples");
  for (size_t i = 0; i < profile->n_samples; i++) {
    ms_json_append_count(doc, list, profile->samples[i]->node);
    ms_json_append_count(doc, list, profile->samples[i]->label_set);
    ms_json_append_count(doc, list, ms_profile_weight_of(profile->samples[i]->weight).amount);
  }
}

int ms_page_add_profiles(ms_page *page, const ms_report *report) {
  ms_document *doc = &page->index;
  int error = ms_profiles_add_json(doc, report); // Which also checks that they are sound.
  ms_versions versions = ms_number_versions(report->recording, &page->arena);
  json_object *list = ms_json_list(doc, doc->root, "profiles");
  size_t index = 0;
  for (const Ms__Profile *profile; !error && (profile = ms_next_profile(report, &index));) {
    json_object *item = ms_json_append(doc, list);
    ms_json_set_text(doc, item, "mode", ms_text_of(ms_mode_names[profile->mode]));
    add_frames(page, ms_json_list(doc, item, "functions"), profile, &versions);
    add_label_sets(page, ms_json_list(doc, item, "label_sets"), profile);
    add_stacks(doc, item, profile);
  }
  return error;
}

static void add_bars(ms_document *doc, json_object *list, const Ms__SpanName *name) {
  enum { BUCKETS_PER_BAR = MS_OCTAVE_BUCKETS / BARS_PER_DOUBLING };
  for (size_t i = 0; i < name->n_buckets;) {
    unsigned bar = name->buckets[i] / BUCKETS_PER_BAR;
    uint64_t count = 0;
    for (; i < name->n_buckets && name->buckets[i] / BUCKETS_PER_BAR == bar; i++)
      count += name->counts[i];
    ms_json_append_count(doc, list, ms_bucket_least(bar * BUCKETS_PER_BAR));
    ms_json_append_count(doc, list, ms_bucket_least((bar + 1) * BUCKETS_PER_BAR - 1));
    ms_json_append_count(doc, list, count);
  }
}

int ms_page_add_timelines(ms_page *page, const ms_report *report) {
  ms_document *doc = &page->index;
  ms_report roomy = *report;
  if (roomy.style.all_opcodes) roomy.style = (ms_text_style){.top = SLOWEST_SPANS}; // No --top.
  int error = ms_timelines_add_json(doc, &roomy, true);
  if (error) return error;
  size_t count;
  const Ms__SpanName *names = ms_sum_latencies(report->recording, &count, &page->arena);
  json_object *list = ms_json_list(doc, ms_json_member(doc, doc->root, "timeline"), "histograms");
  for (size_t i = 0; names && i < count; i++)
    add_bars(doc, ms_json_list(doc, ms_json_append(doc, list), "bars"), &names[i]);
  return 0;
}
