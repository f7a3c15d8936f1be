// Opening and ending spans, and deciding which of them stay.
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "instrument/timeline/timeline.h"
#include "vm/observer.h"

#define HOT static inline __attribute__((always_inline))

enum { MAIN_TRACK = 1, ANY_FRAME = 1, MAX_DEPTH = (1 << 24) - 1 };

static void lose(moonscope_timeline *tl, uint64_t count) {
  MS_PUBLISH(tl->lost, MS_READ(tl->lost) + count);
}

uint32_t ms_track_of(moonscope_timeline *tl, lua_State *L) {
  ms_thread_fields *thread = ms_vm_thread_fields(L);
  if (thread->track == 0)
    thread->track = ms_vm_is_main_thread(L) ? MAIN_TRACK : MAIN_TRACK + ++tl->n_tracks;
  return thread->track;
}

static __attribute__((noinline)) uint32_t add_entry(moonscope_timeline *tl) {
  uint32_t count = MS_READ(tl->n_entries);
  if (count % MS_SPAN_BLOCK == 0) {
    if (!tl->blocks) tl->blocks = malloc(MS_MAX_SPAN_BLOCKS * sizeof(ms_open_span *));
    if (!tl->blocks || count / MS_SPAN_BLOCK == MS_MAX_SPAN_BLOCKS) return 0;
    tl->blocks[count / MS_SPAN_BLOCK] = calloc(MS_SPAN_BLOCK, sizeof(ms_open_span));
    if (!tl->blocks[count / MS_SPAN_BLOCK]) return 0;
  }
  MS_PUBLISH(tl->n_entries, count + 1);
  return count + 1;
}

ms_open_span *ms_span_open(moonscope_timeline *tl, lua_State *L, Ms__EventKind kind, uint32_t name,
                           ptrdiff_t position) {
  static const ms_open_span outside;
  ms_thread_fields *thread = ms_vm_thread_fields(L);
  const ms_open_span *parent = thread->span ? ms_open_span_at(tl, thread->span) : &outside;
  uint32_t depth = ms_depth_in(MS_READ(parent->what)) + 1;
  uint32_t number = depth > MAX_DEPTH ? 0 : tl->free_entry ?: add_entry(tl);
  if (number == 0) {
    lose(tl, 1);
    return NULL;
  }
  ms_open_span *span = ms_open_span_at(tl, number);
  bool is_own = kind == MS__EVENT_KIND__EVENT_SPAN;
  tl->free_entry = span->parent;
  span->parent = thread->span;
  span->outermost = MS_READ(parent->start) && parent->outermost ? parent->outermost
                    : is_own                                    ? number
                                                                : 0;
  span->position = MAX(parent->position, (uint32_t)position);
  span->own_depth = parent->own_depth + is_own;
  span->last_event = 0;
  thread->span = number;
  MS_PUBLISH(span->what, ms_what(kind, depth, name));
  MS_PUBLISH(span->track, thread->track ?: ms_track_of(tl, L));
  MS_PUBLISH(span->start, ms_ticks(&tl->scale));
  return span;
}

static size_t events_after(ms_ring_event event) {
  bool has_text = ms_kind_in(event.what) == MS__EVENT_KIND__EVENT_TEXT_TAG;
  return has_text ? (event.value + MS_TEXT_PER_EVENT - 1) / MS_TEXT_PER_EVENT : 0;
}

void ms_timeline_write(moonscope_timeline *tl, const ms_open_span *span, ms_ring_event event,
                       const char *text) {
  ms_ring *ring = &tl->ring;
  if (tl->is_selective && span && span->outermost) {
    ms_open_span *outermost = ms_open_span_at(tl, span->outermost);
    ring = &tl->waiting;
    uint64_t after = MS_READ(ring->next) + 1;
    if (outermost->last_event) event.where |= MIN(after - outermost->last_event, UINT32_MAX) << 32;
    outermost->last_event = after;
  }
  ms_ring_write(ring, event);
  for (size_t index = 0, at = 0; index < events_after(event); index++, at += MS_TEXT_PER_EVENT) {
    uint64_t words[3] = {0};
    memcpy(words, text + at, MIN(event.value - at, sizeof words));
    ms_ring_write(ring, (ms_ring_event){MS_MORE_TEXT, words[0], words[1], words[2]});
  }
}

// Copies what an outermost span contains to the ring, oldest first. The walk back turns each
// event's distance round, to point at the next.
static void keep_contents(moonscope_timeline *tl, const ms_open_span *span) {
  uint64_t oldest = ms_ring_oldest(&tl->waiting), number = 0, distance = 0;
  bool has_any = false;
  for (uint64_t after = span->last_event; after > 0;) {
    if (after <= oldest) {
      lose(tl, 1); // At least one: how many more there were has gone with it.
      break;
    }
    distance = has_any ? number - (after - 1) : 0;
    number = after - 1;
    has_any = true;
    _Atomic uint64_t *where = &tl->waiting.slots[number & tl->waiting.mask].where;
    uint64_t back = MS_READ(*where) >> 32;
    MS_PUBLISH(*where, (uint32_t)MS_READ(*where) | distance << 32);
    after = back == 0 ? 0 : after - back;
  }
  for (; has_any; number += distance, has_any = distance > 0) {
    ms_ring_event event = ms_ring_read(&tl->waiting, number);
    distance = event.where >> 32;
    for (size_t index = 0; index <= events_after(event); index++)
      ms_ring_write(&tl->ring, ms_ring_read(&tl->waiting, number + index));
  }
}

static __attribute__((noinline)) void write_selectively(moonscope_timeline *tl,
                                                        const ms_open_span *span,
                                                        ms_ring_event event, uint64_t duration) {
  ms_span_name *name = tl->names.by_number[ms_name_in(event.what)];
  if (span->outermost && ms_open_span_at(tl, span->outermost) != span) {
    ms_timeline_write(tl, span, event, NULL);
    return;
  }
  double percent = tl->options.keep_percentile;
  if (duration <= (percent > 0 ? ms_running_percentile(name, percent) : tl->options.keep_over))
    return;
  keep_contents(tl, span);
  ms_ring_write(&tl->ring, event);
}

HOT void finish(moonscope_timeline *tl, ms_open_span *span, uint64_t end) {
  ms_ring_event event = {MS_READ(span->what), MS_READ(span->track), MS_READ(span->start), end};
  if (event.time == 0) return;
  event.value = MAX(end, event.time);
  uint64_t duration = ms_nanoseconds_in(&tl->scale, event.value - event.time);
  if (duration >= tl->options.min_duration) {
    if (tl->is_selective) {
      write_selectively(tl, span, event, duration);
    } else {
      ms_ring_write(&tl->ring, event);
    }
  }
  MS_PUBLISH(span->start, 0);
  if (!ms_record_latency(tl->names.by_number[ms_name_in(event.what)], duration)) lose(tl, 1);
}

// `link` is the thread's or a child's hold on the span.
HOT void release(moonscope_timeline *tl, ms_open_span *span, uint32_t *link) {
  uint32_t number = *link;
  *link = span->parent;
  span->parent = tl->free_entry;
  tl->free_entry = number;
}

void ms_spans_end(moonscope_timeline *tl, lua_State *L, const ms_open_span *last) {
  uint64_t now = ms_ticks(&tl->scale);
  uint32_t *innermost = &ms_vm_thread_fields(L)->span;
  for (ms_open_span *span = NULL; span != last;) {
    span = ms_open_span_at(tl, *innermost);
    finish(tl, span, now);
    release(tl, span, innermost);
  }
}

void ms_span_cut_out(moonscope_timeline *tl, lua_State *L, ms_open_span *span) {
  uint32_t position = span->parent ? ms_open_span_at(tl, span->parent)->position : 0;
  ms_open_span *child = ms_open_span_at(tl, ms_vm_thread_fields(L)->span);
  for (;; child = ms_open_span_at(tl, child->parent)) {
    child->position = MAX(position, ANY_FRAME);
    if (ms_open_span_at(tl, child->parent) == span) break;
  }
  finish(tl, span, MS_READ(child->start) ?: ms_ticks(&tl->scale));
  release(tl, span, &child->parent);
}

static void interrupt(moonscope_timeline *tl, ms_open_span *span, uint64_t now) {
  uint64_t start = MS_READ(span->start);
  if (start == 0) return;
  keep_contents(tl, span);
  ms_ring_write(&tl->ring, (ms_ring_event){MS_READ(span->what) | MS__EVENT_KIND__EVENT_UNFINISHED,
                                           MS_READ(span->track), start, MAX(now, start)});
  MS_PUBLISH(span->start, 0);
}

void ms_spans_interrupt(moonscope_timeline *tl) {
  uint64_t now = ms_ticks(&tl->scale);
  for (uint32_t number = MS_READ(tl->n_entries); number > 0; number--)
    interrupt(tl, ms_open_span_at(tl, number), now);
}

void ms_observe_spans_closed(lua_State *L, ptrdiff_t position) {
  moonscope_timeline *tl = ms_state_of(L)->timeline;
  const ms_open_span *last = NULL;
  for (uint32_t number = ms_vm_thread_fields(L)->span;
       number && ms_open_span_at(tl, number)->position >= position; number = last->parent)
    last = ms_open_span_at(tl, number);
  if (last) ms_spans_end(tl, L, last);
}

void ms_observe_spans_abandoned(lua_State *L) {
  moonscope_timeline *tl = ms_state_of(L)->timeline;
  uint64_t now = ms_ticks(&tl->scale);
  for (uint32_t *innermost = &ms_vm_thread_fields(L)->span; *innermost;) {
    ms_open_span *span = ms_open_span_at(tl, *innermost);
    interrupt(tl, span, now);
    release(tl, span, innermost);
  }
}
