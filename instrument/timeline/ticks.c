#include "instrument/timeline/ticks.h"

#include <pthread.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

enum { CALIBRATION_NANOSECONDS = 1000000, READINGS = 5 };

static bool counter_is_steady(void) {
#ifdef __x86_64__
  enum { POWER_MANAGEMENT_LEAF = 0x80000007, INVARIANT_TSC = 1 << 8 };
  unsigned a, b, c, d;
  return __get_cpuid(POWER_MANAGEMENT_LEAF, &a, &b, &c, &d) && d & INVARIANT_TSC;
#else
  return false;
#endif
}

uint64_t ms_portable_ticks(void) {
  return ms_nanoseconds();
}

// Reads both clocks at one moment: the closest of a few tries, in case the thread is interrupted.
static void read_both(const ms_tick_scale *scale, uint64_t *tick, uint64_t *nanosecond) {
  uint64_t closest = UINT64_MAX;
  for (int reading = 0; reading < READINGS; reading++) {
    uint64_t before = ms_ticks(scale), time = ms_nanoseconds(), gap = ms_ticks(scale) - before;
    if (gap > closest) continue;
    closest = gap;
    *tick = before + gap / 2;
    *nanosecond = time;
  }
}

ms_tick_scale ms_tick_scale_now(ms_tick_scale scale) {
  if (!scale.uses_counter) return scale;
  uint64_t tick, nanosecond;
  read_both(&scale, &tick, &nanosecond);
  unsigned __int128 elapsed = (unsigned __int128)(nanosecond - scale.first_nanosecond) << 32;
  scale.nanoseconds_per_tick = (uint64_t)(elapsed / (tick - scale.first_tick));
  return scale;
}

static ms_tick_scale first_scale = {.nanoseconds_per_tick = UINT64_C(1) << 32, .least_step = 1};

static void calibrate(void) {
  first_scale.uses_counter = counter_is_steady();
  if (!first_scale.uses_counter) return;
  read_both(&first_scale, &first_scale.first_tick, &first_scale.first_nanosecond);
  while (ms_nanoseconds() - first_scale.first_nanosecond < CALIBRATION_NANOSECONDS) continue;
  first_scale = ms_tick_scale_now(first_scale);
  first_scale.least_step += (uint32_t)((UINT64_C(1) << 32) / first_scale.nanoseconds_per_tick) + 1;
}

ms_tick_scale ms_tick_scale_at_start(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, calibrate);
  return first_scale;
}
