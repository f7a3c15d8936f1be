#include "report/timeline_figures.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "recording/code.h"
#include "recording/number.h"
#include "recording/timeline_merge.h"

enum { DEFAULT_TREES = 3 };

const char *const ms_span_kind_names[] = {"span", "call", "gc", "suspended"};

static size_t count_within(const ms_timeline_view *view, size_t index) {
  size_t end = index + 1;
  while (end < view->n_spans && view->spans[end].depth > view->spans[index].depth) end++;
  return end - index - 1;
}

// Returns how many there are, and lists them unless `trees` is NULL.
static size_t find_roots(const Ms__Timeline *timeline, const ms_timeline_view *view, bool own_only,
                         ms_span_tree *trees) {
  size_t count = 0;
  for (size_t i = 0; i < view->n_spans; i++) {
    Ms__EventKind kind = view->spans[i].kind;
    if (own_only ? kind != MS__EVENT_KIND__EVENT_SPAN : kind == MS__EVENT_KIND__EVENT_SUSPENDED)
      continue;
    size_t n_within = count_within(view, i);
    if (trees) trees[count] = (ms_span_tree){timeline, &view->spans[i], .n_within = n_within};
    count++;
    i += n_within;
  }
  return count;
}

static int compare_trees(const void *left, const void *right) {
  const ms_timeline_span *a = ((const ms_span_tree *)left)->root,
                         *b = ((const ms_span_tree *)right)->root;
  return MS_ASCENDING(b->duration, a->duration) ?: MS_ASCENDING(a->start, b->start);
}

static int compare_order(const void *left, const void *right) {
  const ms_timeline_span *const *a = left, *const *b = right;
  return MS_ASCENDING(*a, *b);
}

static int compare_durations(const void *left, const void *right) {
  const ms_timeline_span *const *a = left, *const *b = right;
  return MS_ASCENDING((*b)->duration, (*a)->duration) ?: compare_order(a, b);
}

// A parent is as long as its child and comes before it, so the longest spans make a tree. They are
// picked in batches, since a tree may hold a million and show ten.
static void choose_shown(ms_span_tree *tree, size_t most_within, ms_arena *arena) {
  size_t wanted = tree->n_shown = MIN(tree->n_within, most_within) + 1, count = 0;
  const ms_timeline_span **shown = tree->shown = ms_arena_array(arena, 2 * wanted, sizeof(void *));
  if (!shown) return;
  const ms_timeline_span *shortest = NULL, *last = tree->root + tree->n_within;
  for (const ms_timeline_span *span = tree->root; span <= last; span++) {
    if (!shortest || span->duration > shortest->duration) shown[count++] = span;
    if (count < 2 * wanted && span < last) continue;
    qsort(shown, count, sizeof(void *), compare_durations);
    count = wanted;
    shortest = shown[count - 1];
  }
  qsort(shown, count, sizeof(void *), compare_order);
}

static size_t find_all_roots(const Ms__Recording *recording, const ms_timeline_view *views,
                             bool own_only, ms_span_tree *trees) {
  size_t count = 0;
  for (size_t i = 0; i < recording->n_timelines; i++)
    count += find_roots(recording->timelines[i], &views[i], own_only, trees ? trees + count : NULL);
  return count;
}

static void find_slowest(ms_timeline_figures *f, const ms_report *report,
                         const ms_timeline_view *views) {
  bool own_only = find_all_roots(report->recording, views, true, NULL) > 0;
  size_t count = find_all_roots(report->recording, views, own_only, NULL);
  f->slowest = ms_arena_array(&f->arena, count, sizeof *f->slowest);
  if (!f->slowest) return;
  find_all_roots(report->recording, views, own_only, f->slowest);
  qsort(f->slowest, count, sizeof *f->slowest, compare_trees);
  bool is_default = report->style.all_opcodes; // There is no --top.
  f->n_slowest = MIN(count, is_default ? DEFAULT_TREES : report->style.top);
  for (size_t i = 0; i < f->n_slowest; i++)
    choose_shown(&f->slowest[i], report->style.top, &f->arena);
}

// Spans are written when they end, and the oldest are dropped.
static void mark_partial_trees(ms_timeline_figures *f, const Ms__Timeline *timeline,
                               const ms_timeline_view *view) {
  if (timeline->dropped == 0) return;
  uint64_t first_end = UINT64_MAX;
  for (size_t i = 0; i < view->n_spans; i++)
    first_end = MIN(first_end, view->spans[i].start + view->spans[i].duration);
  for (size_t i = 0; i < f->n_slowest; i++)
    if (f->slowest[i].timeline == timeline)
      f->slowest[i].may_be_partial = f->slowest[i].root->start < first_end;
}

int ms_figure_timelines(ms_timeline_figures *f, const ms_report *report) {
  const Ms__Recording *recording = report->recording;
  *f = (ms_timeline_figures){0};
  ms_timeline_view *views = ms_arena_array(&f->arena, recording->n_timelines, sizeof *views);
  if (!views) return ENOMEM;
  for (size_t i = 0; i < recording->n_timelines; i++) {
    int error = ms_view_timeline(&views[i], recording->timelines[i], &f->arena);
    if (error) return error;
    f->dropped = ms_add_counts(f->dropped, recording->timelines[i]->dropped);
    f->n_spans += views[i].n_spans;
    for (size_t j = 0; j < views[i].n_spans; j++)
      f->n_unfinished += views[i].spans[j].is_unfinished;
  }
  f->latencies = ms_sum_latencies(recording, &f->n_latencies, &f->arena);
  find_slowest(f, report, views);
  for (size_t i = 0; i < recording->n_timelines; i++)
    mark_partial_trees(f, recording->timelines[i], &views[i]);
  return f->arena.failed ? ENOMEM : 0;
}

static ms_tag_value value_of_number(uint64_t bits, ms_number *buffer) {
  double number;
  memcpy(&number, &bits, sizeof number);
  if (isnan(number)) return (ms_tag_value){ms_text_of("nan"), false};
  for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
    snprintf(buffer->digits, sizeof buffer->digits, "%.*g", digits, number);
    if (strtod(buffer->digits, NULL) == number) break;
  }
  return (ms_tag_value){ms_text_of(buffer->digits), isfinite(number)};
}

ms_tag_value ms_value_of_tag(const Ms__Timeline *timeline, const ms_timeline_event *tag,
                             ms_number *buffer) {
  switch (tag->kind) {
  case MS__EVENT_KIND__EVENT_TEXT_TAG:
    return (ms_tag_value){ms_text_of_bytes(timeline->texts[tag->value]), false};
  case MS__EVENT_KIND__EVENT_NUMBER_TAG: return value_of_number(tag->value, buffer);
  case MS__EVENT_KIND__EVENT_BOOLEAN_TAG:
    return (ms_tag_value){ms_text_of(tag->value ? "true" : "false"), true};
  default:
    snprintf(buffer->digits, sizeof buffer->digits, "%" PRId64, (int64_t)tag->value);
    return (ms_tag_value){ms_text_of(buffer->digits), true};
  }
}
