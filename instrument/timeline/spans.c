// The rarer ways in which spans open and end, and deciding which of them stay.
#include "instrument/timeline/spans.h"

#include <stdlib.h>
#include <string.h>

#include "vm/observer.h"

enum { MAIN_TRACK = 1 };

void ms_timeline_lose(moonscope_timeline *tl, uint64_t n_events) {
  MS_PUBLISH(tl->lost, MS_OWN(tl->lost) + n_events);
}

uint32_t ms_new_track(moonscope_timeline *tl, lua_State *L) {
  if (ms_vm_is_main_thread(L)) return ms_fields_of(L)->track = MAIN_TRACK;
  tl->n_tracks = tl->n_tracks % (UINT32_MAX - MAIN_TRACK) + 1;
  return ms_fields_of(L)->track = MAIN_TRACK + tl->n_tracks;
}

static bool add_block(moonscope_timeline *tl, uint32_t block) {
  if (!tl->blocks) tl->blocks = malloc(MS_MAX_SPAN_BLOCKS * sizeof(ms_open_span *));
  if (!tl->blocks || block == MS_MAX_SPAN_BLOCKS) return false;
  tl->blocks[block] = calloc(MS_SPAN_BLOCK, sizeof(ms_open_span));
  return tl->blocks[block] != NULL;
}

bool ms_add_span_entry(moonscope_timeline *tl) {
  uint32_t count = MS_OWN(tl->n_entries);
  if (count % MS_SPAN_BLOCK == MS_NEAR_SPANS && !add_block(tl, count / MS_SPAN_BLOCK)) return false;
  MS_PUBLISH(tl->n_entries, count + 1);
  tl->free_entry = count;
  return true;
}

// The program will close its own spans, but no return will come for a call from before a stop.
ms_open_span *ms_parent_after_stop(moonscope_timeline *tl, ms_thread_fields *thread) {
  for (;;) {
    ms_open_span *span = ms_open_span_at(tl, thread->span);
    if (ms_kind_of(span) == MS__EVENT_KIND__EVENT_SPAN) return span;
    ms_span_release(tl, span, &thread->span);
  }
}

static size_t events_after(ms_ring_event event) {
  bool has_text = ms_kind_in(event.what) == MS__EVENT_KIND__EVENT_TEXT_TAG;
  return has_text ? (event.value + MS_TEXT_PER_EVENT - 1) / MS_TEXT_PER_EVENT : 0;
}

void ms_timeline_write(moonscope_timeline *tl, const ms_open_span *span, ms_ring_event event,
                       const char *text) {
  ms_ring *ring = &tl->ring;
  if (tl->is_selective && span->outermost) {
    ms_open_span *outermost = ms_open_span_at(tl, span->outermost);
    ring = &tl->waiting;
    uint64_t after = MS_OWN(ring->next) + 1, before = outermost->last_waiting;
    if (before) event.where |= MIN(after - before, UINT32_MAX) << 32;
    outermost->last_waiting = after;
    outermost->n_waiting = MIN(events_after(event) + 1 + outermost->n_waiting, UINT32_MAX);
  }
  ms_ring_write(ring, event);
  if (!text) return;
  for (size_t index = 0, at = 0; index < events_after(event); index++, at += MS_TEXT_PER_EVENT) {
    uint64_t words[3] = {0};
    memcpy(words, text + at, MIN(event.value - at, sizeof words));
    ms_ring_write(ring, (ms_ring_event){MS_MORE_TEXT, words[0], words[1], words[2]});
  }
}

// Turns the distances of a span's waiting events round, to lead from each to the next. Returns the
// number plus 1 of the first that is still there, or 0.
static uint64_t reverse_contents(ms_ring *waiting, const ms_open_span *span) {
  uint64_t oldest = ms_ring_oldest(waiting), first = 0;
  for (uint64_t after = span->last_waiting; after > oldest;) {
    _Atomic uint64_t *where = &waiting->slots[(after - 1) & waiting->mask].where;
    uint64_t back = MS_OWN(*where) >> 32;
    MS_PUBLISH(*where, (uint32_t)MS_OWN(*where) | (first ? first - after : 0) << 32);
    first = after;
    after = back ? after - back : 0;
  }
  return first;
}

// Copies what an outermost span contains to the ring, oldest first.
static void keep_contents(moonscope_timeline *tl, const ms_open_span *span) {
  uint64_t end_if_whole = MS_OWN(tl->ring.next) + span->n_waiting;
  for (uint64_t after = reverse_contents(&tl->waiting, span); after > 0;) {
    ms_ring_event event = ms_ring_read(&tl->waiting, after - 1);
    for (size_t index = 0; index <= events_after(event); index++)
      ms_ring_write(&tl->ring, ms_ring_read(&tl->waiting, after - 1 + index));
    after = event.where >> 32 ? after + (event.where >> 32) : 0;
  }
  ms_timeline_lose(tl, end_if_whole - MS_OWN(tl->ring.next));
}

static bool is_slow(moonscope_timeline *tl, uint32_t name, uint64_t duration) {
  double percent = tl->options.keep_percentile;
  return duration >
         (percent > 0 ? ms_running_percentile(&tl->names, name, percent) : tl->options.keep_over);
}

void ms_write_selectively(moonscope_timeline *tl, ms_open_span *span, uint64_t end) {
  ms_ring_event event = ms_span_event(span, end);
  uint64_t duration = ms_nanoseconds_in(&tl->scale, end - event.time);
  bool is_long_enough = duration >= tl->options.min_duration;
  if (span->outermost && ms_open_span_at(tl, span->outermost) != span) {
    if (is_long_enough) ms_timeline_write(tl, span, event, NULL);
    return;
  }
  if (is_long_enough && is_slow(tl, ms_name_in(event.what), duration)) {
    keep_contents(tl, span);
    ms_ring_write(&tl->ring, event);
  }
  ms_forget_contents(span);
}

void ms_spans_end(moonscope_timeline *tl, ms_thread_fields *thread, const ms_open_span *last) {
  uint64_t now = ms_next_moment(tl);
  for (ms_open_span *span = NULL; span != last;) {
    span = ms_open_span_at(tl, thread->span);
    ms_span_finish(tl, span, &thread->span, now);
  }
}

void ms_span_cut_out(moonscope_timeline *tl, ms_thread_fields *thread, ms_open_span *span) {
  const ms_open_span *parent = ms_open_span_at(tl, span->parent);
  uint32_t position = MAX(MS_OWN(parent->start) ? parent->position : 0, MS_ANY_FRAME);
  ms_open_span *child = ms_open_span_at(tl, thread->span);
  for (;; child = ms_open_span_at(tl, child->parent)) {
    child->position = position;
    if (ms_open_span_at(tl, child->parent) == span) break;
  }
  ms_span_finish(tl, span, &child->parent, MS_OWN(child->start) ?: ms_next_moment(tl));
}

static void interrupt(moonscope_timeline *tl, ms_open_span *span, uint64_t now) {
  ms_ring_event event = ms_span_event(span, now);
  if (event.time == 0) return;
  event.what |= MS__EVENT_KIND__EVENT_UNFINISHED;
  keep_contents(tl, span);
  ms_forget_contents(span);
  ms_ring_write(&tl->ring, event);
  MS_PUBLISH(span->start, 0);
  span->outermost = 0;
}

void ms_spans_interrupt(moonscope_timeline *tl) {
  uint64_t now = ms_next_moment(tl);
  for (uint32_t number = MS_OWN(tl->n_entries); number-- > 0;)
    interrupt(tl, ms_open_span_at(tl, number), now);
}

// Ends a thread's spans from the innermost outward, for as long as `is_over` says so.
MS_HOT void end_while(lua_State *L, bool (*is_over)(const ms_open_span *span, ptrdiff_t bound),
                      ptrdiff_t bound) {
  moonscope_timeline *tl = ms_state_of(L)->timeline;
  ms_thread_fields *thread = ms_fields_of(L);
  const ms_open_span *last = NULL;
  for (uint32_t number = thread->span; number && is_over(ms_open_span_at(tl, number), bound);
       number = last->parent)
    last = ms_open_span_at(tl, number);
  if (last) ms_spans_end(tl, thread, last);
}

static bool is_at_or_above(const ms_open_span *span, ptrdiff_t position) {
  return span->position >= position;
}

void ms_observe_spans_closed(lua_State *L, ptrdiff_t position) {
  end_while(L, is_at_or_above, position);
}

uint32_t ms_observe_innermost_span(lua_State *L) {
  return ms_open_span_at(ms_state_of(L)->timeline, ms_fields_of(L)->span)->id;
}

// One at the same depth has taken the place of a span that was closed meanwhile.
static bool has_opened_since(const ms_open_span *span, ptrdiff_t innermost) {
  return span->id != innermost && span->id / MS_IDS_PER_DEPTH >= innermost / MS_IDS_PER_DEPTH;
}

void ms_observe_spans_failed(lua_State *L, uint32_t span) {
  end_while(L, has_opened_since, span);
}

// Such a span lasts until the collector happens to come, which is no reason for `keep` to keep it.
static void abandon(moonscope_timeline *tl, ms_open_span *span, uint64_t now) {
  uint64_t duration = ms_nanoseconds_in(&tl->scale, now - ms_span_event(span, now).time);
  bool is_judged = tl->options.keep_over > 0 || tl->options.keep_percentile > 0;
  if (!is_judged && duration >= tl->options.min_duration) {
    interrupt(tl, span, now);
    return;
  }
  ms_forget_contents(span);
  MS_PUBLISH(span->start, 0);
  span->outermost = 0;
}

void ms_observe_spans_abandoned(lua_State *L) {
  moonscope_timeline *tl = ms_state_of(L)->timeline;
  uint64_t now = ms_next_moment(tl);
  for (uint32_t *innermost = &ms_fields_of(L)->span; *innermost;) {
    ms_open_span *span = ms_open_span_at(tl, *innermost);
    abandon(tl, span, now);
    ms_span_release(tl, span, innermost);
  }
}
