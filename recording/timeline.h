// A timeline's events, checked and put together as spans.
#ifndef MS_RECORDING_TIMELINE_H
#define MS_RECORDING_TIMELINE_H

#include "recording/arena.h"
#include "recording/recording.pb-c.h"

// One entry of each of a Timeline's event columns.
typedef struct ms_timeline_event {
  Ms__EventKind kind;
  uint32_t name, track, depth;
  uint64_t time, value;
} ms_timeline_event;

#define MS_NO_PARENT SIZE_MAX

typedef struct ms_timeline_span {
  Ms__EventKind kind; // Without EVENT_UNFINISHED.
  bool is_unfinished;
  uint32_t name, track;
  uint32_t depth; // 0 if it has no parent.
  size_t parent;
  uint64_t start, duration;
  const ms_timeline_event *tags; // In the order in which they were set.
  size_t n_tags;
} ms_timeline_span;

typedef struct ms_timeline_view {
  // By track, and then as a tree in pre-order. Each lies within its parent.
  ms_timeline_span *spans;
  ms_timeline_event *points; // Marks and links, by track and time.
  size_t n_spans, n_points;
} ms_timeline_view;

// Whether the columns are of one length, and every number in them refers to something.
bool ms_timeline_is_sound(const Ms__Timeline *timeline);

// Returns 0, ENOMEM or EBADMSG.
int ms_view_timeline(ms_timeline_view *view, const Ms__Timeline *timeline, ms_arena *arena);

uint64_t ms_latency_count(const Ms__SpanName *name);

// In nanoseconds, to within 1%. `percent` is from 0 to 100.
uint64_t ms_latency_percentile(const Ms__SpanName *name, double percent);

#endif
