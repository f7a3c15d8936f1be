#include "recording/timeline.h"

#include <errno.h>
#include <stdlib.h>

#include "recording/code.h"
#include "recording/latency.h"

static Ms__EventKind plain_kind(uint32_t kind) {
  return (Ms__EventKind)(kind & ~(uint32_t)MS__EVENT_KIND__EVENT_UNFINISHED);
}

static bool is_span(uint32_t kind) {
  return plain_kind(kind) <= MS__EVENT_KIND__EVENT_SUSPENDED;
}

static bool is_tag(uint32_t kind) {
  return !is_span(kind) && kind >= MS__EVENT_KIND__EVENT_INTEGER_TAG;
}

static bool latency_is_sound(const Ms__SpanName *name) {
  for (size_t index = 0; index < name->n_buckets; index++)
    if (name->buckets[index] >= MS_BUCKETS ||
        (index > 0 && name->buckets[index] <= name->buckets[index - 1]))
      return false;
  return name->n_buckets == name->n_counts;
}

bool ms_timeline_is_sound(const Ms__Timeline *t) {
  size_t count = t->n_event_kinds;
  if (t->n_event_names != count || t->n_event_tracks != count || t->n_event_depths != count ||
      t->n_event_times != count || t->n_event_values != count)
    return false;
  for (size_t index = 0; index < count; index++) {
    uint32_t kind = t->event_kinds[index];
    uint64_t value = t->event_values[index];
    if (t->event_names[index] >= t->n_names) return false;
    if (is_span(kind) ? t->event_times[index] + value < value
                      : kind > MS__EVENT_KIND__EVENT_TEXT_TAG)
      return false;
    if (kind == MS__EVENT_KIND__EVENT_TEXT_TAG && value >= t->n_texts) return false;
  }
  for (size_t index = 0; index < t->n_names; index++)
    if (!latency_is_sound(t->names[index])) return false;
  return true;
}

#define ORDER_BY(field) \
  if (a->field != b->field) return a->field < b->field ? -1 : 1

// Brings each span together with its tags, which follow it in their first order.
static int compare_events(const void *left, const void *right, void *timeline) {
  const Ms__Timeline *t = timeline;
  size_t i = *(const size_t *)left, j = *(const size_t *)right;
  struct key {
    uint32_t track, depth;
    uint64_t time;
    int rank;
    size_t index;
  } keys[2], *a = &keys[0], *b = &keys[1];
  for (int side = 0; side < 2; side++) {
    size_t at = side ? j : i;
    uint32_t kind = t->event_kinds[at];
    int rank = !is_span(kind) ? 2 : kind != (uint32_t)plain_kind(kind);
    keys[side] =
        (struct key){t->event_tracks[at], t->event_depths[at], t->event_times[at], rank, at};
  }
  ORDER_BY(track);
  ORDER_BY(time);
  ORDER_BY(depth);
  ORDER_BY(rank);
  ORDER_BY(index);
  return 0;
}

static bool is_same_span(const ms_timeline_event *a, const ms_timeline_event *b) {
  return a->track == b->track && a->time == b->time && a->depth == b->depth;
}

// A span's recorded depth counts ancestors that may not have been kept.
static void add_span(ms_timeline_view *view, const ms_timeline_event *event,
                     uint32_t *recorded_depths) {
  size_t parent = view->n_spans - 1; // MS_NO_PARENT for the first.
  for (; parent != MS_NO_PARENT; parent = view->spans[parent].parent) {
    const ms_timeline_span *outer = &view->spans[parent];
    if (outer->track == event->track && recorded_depths[parent] < event->depth &&
        event->time < outer->start + outer->duration + (event->value == 0))
      break;
  }
  ms_timeline_span span = {plain_kind(event->kind),
                           event->kind != plain_kind(event->kind),
                           event->name,
                           event->track,
                           0,
                           parent,
                           event->time,
                           event->value,
                           NULL,
                           0};
  if (parent != MS_NO_PARENT) {
    const ms_timeline_span *outer = &view->spans[parent];
    uint64_t room = outer->start + outer->duration - span.start;
    span.depth = outer->depth + 1;
    if (span.duration > room) span.duration = room;
  }
  recorded_depths[view->n_spans] = event->depth;
  view->spans[view->n_spans++] = span;
}

int ms_view_timeline(ms_timeline_view *view, const Ms__Timeline *t, ms_arena *arena) {
  if (!ms_timeline_is_sound(t)) return EBADMSG;
  size_t count = t->n_event_kinds, n_spans = 0, n_tags = 0;
  for (size_t index = 0; index < count; index++) {
    n_spans += is_span(t->event_kinds[index]);
    n_tags += is_tag(t->event_kinds[index]);
  }
  size_t *order = ms_arena_array(arena, count, sizeof *order);
  uint32_t *recorded_depths = ms_arena_array(arena, n_spans, sizeof *recorded_depths);
  ms_timeline_event *tags = ms_arena_array(arena, n_tags, sizeof *tags);
  *view = (ms_timeline_view){
      .spans = ms_arena_array(arena, n_spans, sizeof *view->spans),
      .points = ms_arena_array(arena, count - n_spans - n_tags, sizeof *view->points)};
  if (!order || !recorded_depths || !tags || !view->spans || !view->points) return ENOMEM;
  for (size_t index = 0; index < count; index++) order[index] = index;
  qsort_r(order, count, sizeof *order, compare_events, (void *)t);

  // A span that ended during the snapshot stands twice. A tag's span may have been left out.
  ms_timeline_event last_span = {0};
  for (const size_t *at = order; at < order + count; at++) {
    ms_timeline_event event = {(Ms__EventKind)t->event_kinds[*at],
                               t->event_names[*at],
                               t->event_tracks[*at],
                               t->event_depths[*at],
                               t->event_times[*at],
                               t->event_values[*at]};
    bool follows_its_span = view->n_spans > 0 && is_same_span(&event, &last_span);
    if (is_span(event.kind)) {
      if (!follows_its_span || event.kind == plain_kind(event.kind))
        add_span(view, &event, recorded_depths);
      last_span = event;
    } else if (!is_tag(event.kind)) {
      view->points[view->n_points++] = event;
    } else if (follows_its_span) {
      ms_timeline_span *span = &view->spans[view->n_spans - 1];
      if (span->n_tags++ == 0) span->tags = tags;
      *tags++ = event;
    }
  }
  return 0;
}

uint64_t ms_latency_count(const Ms__SpanName *name) {
  uint64_t count = 0;
  for (size_t index = 0; index < name->n_counts; index++)
    count = ms_add_counts(count, name->counts[index]);
  return count;
}

uint64_t ms_latency_percentile(const Ms__SpanName *name, double percent) {
  uint64_t rank = ms_percentile_rank(ms_latency_count(name), percent), seen = 0;
  for (size_t index = 0; index < name->n_counts; index++) {
    seen = ms_add_counts(seen, name->counts[index]);
    if (seen < rank) continue;
    uint64_t middle = ms_bucket_middle(name->buckets[index]);
    return middle < name->longest ? middle : name->longest;
  }
  return 0;
}
