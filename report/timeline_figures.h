// What the text and JSON reports say of timelines: latencies by name, and the slowest spans.
#ifndef MS_REPORT_TIMELINE_FIGURES_H
#define MS_REPORT_TIMELINE_FIGURES_H

#include "recording/number.h"
#include "recording/timeline.h"
#include "report/format.h"

// A span, and the longest of those within it.
typedef struct ms_span_tree {
  const Ms__Timeline *timeline;
  const ms_timeline_span *root;
  size_t n_within;
  const ms_timeline_span **shown; // In pre-order, from the root.
  size_t n_shown;
  bool may_be_partial; // It began before events that were dropped had ended.
} ms_span_tree;

typedef struct ms_timeline_figures {
  uint64_t n_spans, n_unfinished, dropped;
  Ms__SpanName *latencies;
  size_t n_latencies;
  // The outermost of the program's own spans, or if it has none, of all. The slowest come first.
  ms_span_tree *slowest;
  size_t n_slowest;
  ms_arena arena;
} ms_timeline_figures;

// Returns 0, ENOMEM or EBADMSG. Free the figures' arena either way.
int ms_figure_timelines(ms_timeline_figures *figures, const ms_report *report);

extern const char *const ms_span_kind_names[]; // By EventKind.

// A tag's value as text, which may lie in `buffer`. A literal is valid JSON as it stands.
typedef struct ms_tag_value {
  ms_text text;
  bool is_literal;
} ms_tag_value;
ms_tag_value ms_value_of_tag(const Ms__Timeline *timeline, const ms_timeline_event *tag,
                             ms_number *buffer);

#endif
