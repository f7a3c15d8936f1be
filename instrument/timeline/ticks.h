// The timeline's clock: the processor's own counter where it is steady, else CLOCK_MONOTONIC.
#ifndef MS_TIMELINE_TICKS_H
#define MS_TIMELINE_TICKS_H

#include <stdbool.h>

#include "instrument/clock.h"

// Converts ticks to CLOCK_MONOTONIC's nanoseconds.
typedef struct ms_tick_scale {
  uint64_t first_tick, first_nanosecond;
  uint64_t nanoseconds_per_tick; // Times 2 to the 32nd.
  uint32_t least_step;           // Enough ticks for a whole nanosecond.
  bool uses_counter;
} ms_tick_scale;

// Measures the counter's rate, once in each process, in about a millisecond.
ms_tick_scale ms_tick_scale_at_start(void);

// The same scale, measured again over all the time since.
ms_tick_scale ms_tick_scale_now(ms_tick_scale scale);

uint64_t ms_portable_ticks(void);

static inline uint64_t ms_ticks(const ms_tick_scale *scale) {
#ifdef __x86_64__
  if (__builtin_expect(scale->uses_counter, true)) return __builtin_ia32_rdtsc();
#endif
  (void)scale;
  return ms_portable_ticks();
}

static inline uint64_t ms_nanoseconds_in(const ms_tick_scale *scale, uint64_t ticks) {
  if (__builtin_expect((ticks | scale->nanoseconds_per_tick) >> 32 == 0, true))
    return ticks * scale->nanoseconds_per_tick >> 32;
  return (uint64_t)((unsigned __int128)ticks * scale->nanoseconds_per_tick >> 32);
}

static inline uint64_t ms_time_of(const ms_tick_scale *scale, uint64_t tick) {
  uint64_t since = tick > scale->first_tick ? tick - scale->first_tick : 0;
  return scale->first_nanosecond + ms_nanoseconds_in(scale, since);
}

#endif
