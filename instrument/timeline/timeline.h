// A state's timeline. A span is written to the ring once, whole, when it ends, so a ring that wraps
// never parts a beginning from its end. Until then it waits in a table of open spans.
#ifndef MS_TIMELINE_TIMELINE_H
#define MS_TIMELINE_TIMELINE_H

#include <pthread.h>

#include "instrument/state.h"
#include "instrument/timeline/names.h"
#include "instrument/timeline/ticks.h"
#include "recording/recording.pb-c.h"

// Each thread's open spans make a chain, from ms_thread_fields.span out to entry 0, which is blank.
typedef struct ms_open_span {
  _Atomic uint64_t start; // 0 if the entry is free, or if a stop has ended the span.
  _Atomic uint64_t what;
  _Atomic uint32_t track;
  uint32_t parent;    // Or the next free entry.
  uint32_t outermost; // The outermost span of the program's own that this is in, or is.
  uint32_t position;  // It ends when the stack is unwound to here. Never below a live parent's.
  // The moonscope_span of the innermost such span. Those of one depth take turns, so that a stray
  // one seldom matches.
  uint32_t id;
  // An outermost span's events in `waiting`, and the last one's number plus 1. Otherwise 0.
  uint32_t n_waiting;
  uint64_t last_waiting;
} ms_open_span;

enum {
  MS_NEAR_SPANS = 256,
  MS_SPAN_BLOCK = 1 << 12,
  MS_MAX_SPAN_BLOCKS = 1 << 14,
  MS_C_NAME_CACHE = 64
};

struct moonscope_timeline {
  bool is_recording, follows_calls; // First: moonscope.h reads them in line.
  bool is_selective;                // `keep` is not "all".
  ms_tick_scale scale;
  _Atomic uint64_t latest; // The last moment that any event was given.
  ms_ring ring;
  ms_ring waiting; // What lies within outermost spans that `keep` has yet to judge.
  ms_span_names names;
  moonscope_timeline_options options;

  ms_open_span **blocks; // Never moved, since a reader may be among them.
  _Atomic uint32_t n_entries;
  uint32_t free_entry;
  uint32_t n_tracks, n_ids;

  ms_state *state;
  moonscope_tracepoint *call_tracepoint;
  struct {
    lua_CFunction code;
    uint32_t name;
  } c_names[MS_C_NAME_CACHE];
  uint32_t suspended_name, collector_name;
  bool is_reserved, script_thinks_it_runs;

  pthread_mutex_t mutex; // Keeps readers out of start, clear and close. Recording never takes it.
  uint64_t first_event;  // Those before it were cleared.
  uint64_t first_whole;  // Those before it were lost to a change of capacity.
  _Atomic uint64_t lost; // Events that never reached the ring.

  ms_open_span near_spans[MS_NEAR_SPANS]; // The first entries, which take no loads to find.
};

static inline ms_open_span *ms_open_span_at(const moonscope_timeline *tl, uint32_t number) {
  if (__builtin_expect(number < MS_NEAR_SPANS, true))
    return (ms_open_span *)&tl->near_spans[number];
  number -= MS_NEAR_SPANS;
  return &tl->blocks[number / MS_SPAN_BLOCK][number % MS_SPAN_BLOCK];
}

// A follower is a tracepoint that makes spans of calls, collections and yields. The first enables a
// new one, or refuses, and may run finalizers and raise a memory error. The second disables the
// timeline's own, and puts this one, or NULL, in its place.
const char *ms_new_call_follower(moonscope_timeline *tl, lua_State *L,
                                 moonscope_tracepoint **follower);
void ms_set_call_follower(moonscope_timeline *tl, moonscope_tracepoint *follower);

// Starts the timeline for a command, after which the program's own calls leave it alone.
void ms_timeline_reserve(lua_State *L, const moonscope_timeline_options *options);
void ms_timeline_wipe(moonscope_timeline *tl);
void ms_timeline_free(moonscope_timeline *tl);

// Adds the timeline to a copy of `recording` while `use` runs, and returns what that does, or an
// errno value. Any thread may call this, and so may a signal handler.
int ms_timeline_lend(moonscope_timeline *tl, const Ms__Recording *recording,
                     int (*use)(const Ms__Recording *recording, void *data), void *data);

#endif
