// Opening and ending spans. These are in line, since they are all that a span costs.
#ifndef MS_TIMELINE_SPANS_H
#define MS_TIMELINE_SPANS_H

#include <sys/param.h>

#include "instrument/timeline/timeline.h"

#define MS_HOT static inline __attribute__((always_inline))
#define MS_RARELY(condition) __builtin_expect(!!(condition), 0)

enum {
  MS_ANY_FRAME = 1, // The position of a span that no frame holds.
  MS_MAX_SPAN_DEPTH = (1 << 24) - 1,
  MS_IDS_PER_DEPTH = 16,
};

uint32_t ms_new_track(moonscope_timeline *tl, lua_State *L);
void ms_timeline_lose(moonscope_timeline *tl, uint64_t n_events);

// Puts an entry on the free list. Returns false if there is no room for one.
bool ms_add_span_entry(moonscope_timeline *tl);

// Returns the innermost span, or entry 0, of a thread whose spans a stop has ended.
ms_open_span *ms_parent_after_stop(moonscope_timeline *tl, ms_thread_fields *thread);

// Writes a finished span if `keep` lets it stay, or sets it aside for its outermost span to decide.
void ms_write_selectively(moonscope_timeline *tl, ms_open_span *span, uint64_t end);

// Writes an event that belongs in `span`. `text` is for a text tag.
void ms_timeline_write(moonscope_timeline *tl, const ms_open_span *span, ms_ring_event event,
                       const char *text);

// Ends a thread's spans from the innermost out to `last`.
void ms_spans_end(moonscope_timeline *tl, ms_thread_fields *thread, const ms_open_span *last);

// Ends one span, which has others open within it, where the first of those starts.
void ms_span_cut_out(moonscope_timeline *tl, ms_thread_fields *thread, ms_open_span *span);

// Writes every open span as unfinished. They stay in their chains, and record nothing more.
void ms_spans_interrupt(moonscope_timeline *tl);

MS_HOT uint32_t ms_track_of(moonscope_timeline *tl, lua_State *L) {
  uint32_t track = ms_fields_of(L)->track;
  return MS_RARELY(track == 0) ? ms_new_track(tl, L) : track;
}

MS_HOT unsigned ms_kind_of(const ms_open_span *span) {
  return ms_kind_in(MS_OWN(span->what));
}

MS_HOT void ms_forget_contents(ms_open_span *span) {
  span->last_waiting = span->n_waiting = 0;
}

// No two moments share a nanosecond, however coarse the clock, so times alone give their order.
MS_HOT uint64_t ms_next_moment(moonscope_timeline *tl) {
  uint64_t now = ms_ticks(&tl->scale), soonest = MS_OWN(tl->latest) + tl->scale.least_step;
  if (MS_RARELY(now < soonest)) now = soonest;
  MS_PUBLISH(tl->latest, now);
  return now;
}

// Returns the new span, or NULL if there was no room for it.
MS_HOT ms_open_span *ms_span_open(moonscope_timeline *tl, lua_State *L, Ms__EventKind kind,
                                  uint32_t name, ptrdiff_t position) {
  ms_thread_fields *thread = ms_fields_of(L);
  uint32_t track = ms_track_of(tl, L);
  uint32_t *highest = &tl->state->engine->highest_span;
  if (position > MS_ANY_FRAME && MS_RARELY(position > *highest)) *highest = (uint32_t)position;
  const ms_open_span *parent = ms_open_span_at(tl, thread->span);
  if (MS_RARELY(thread->span && MS_OWN(parent->start) == 0)) {
    parent = ms_parent_after_stop(tl, thread);
  } else {
    position = MAX(position, parent->position);
  }
  uint32_t depth = ms_depth_in(MS_OWN(parent->what)) + 1;
  if (MS_RARELY(depth > MS_MAX_SPAN_DEPTH || (!tl->free_entry && !ms_add_span_entry(tl)))) {
    ms_timeline_lose(tl, 1);
    return NULL;
  }
  uint32_t number = tl->free_entry;
  ms_open_span *span = ms_open_span_at(tl, number);
  bool is_own = kind == MS__EVENT_KIND__EVENT_SPAN;
  tl->free_entry = span->parent;
  span->parent = thread->span;
  thread->span = number;
  span->outermost = parent->outermost ?: is_own ? number : 0;
  span->position = (uint32_t)position;
  span->id = is_own ? (parent->id | (MS_IDS_PER_DEPTH - 1)) + 1 + tl->n_ids++ % MS_IDS_PER_DEPTH
                    : parent->id;
  MS_PUBLISH(span->what, ms_what(kind, depth, name));
  MS_PUBLISH(span->track, track);
  MS_PUBLISH(span->start, ms_next_moment(tl));
  return span;
}

MS_HOT ms_ring_event ms_span_event(const ms_open_span *span, uint64_t end) {
  return (ms_ring_event){MS_OWN(span->what), MS_OWN(span->track), MS_OWN(span->start), end};
}

// `link` is the thread's or a child's hold on the span.
MS_HOT void ms_span_release(moonscope_timeline *tl, ms_open_span *span, uint32_t *link) {
  uint32_t number = *link;
  MS_PUBLISH(span->start, 0);
  *link = span->parent;
  span->parent = tl->free_entry;
  tl->free_entry = number;
}

MS_HOT void ms_span_finish(moonscope_timeline *tl, ms_open_span *span, uint32_t *link,
                           uint64_t end) {
  ms_ring_event event = ms_span_event(span, end);
  uint64_t duration = ms_nanoseconds_in(&tl->scale, end - event.time);
  if (tl->is_selective) {
    if (event.time) ms_write_selectively(tl, span, end);
  } else if (event.time && duration >= tl->options.min_duration) {
    ms_ring_write(&tl->ring, event);
  }
  ms_span_release(tl, span, link);
  if (event.time) ms_record_latency(&tl->names, ms_name_in(event.what), duration);
}

// Ends a span and any within it.
MS_HOT void ms_span_end(moonscope_timeline *tl, ms_thread_fields *thread, ms_open_span *span) {
  if (MS_RARELY(span != ms_open_span_at(tl, thread->span))) {
    ms_spans_end(tl, thread, span);
  } else {
    ms_span_finish(tl, span, &thread->span, ms_next_moment(tl));
  }
}

#endif
