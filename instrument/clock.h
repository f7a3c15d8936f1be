#ifndef MS_INSTRUMENT_CLOCK_H
#define MS_INSTRUMENT_CLOCK_H

#include <stdint.h>
#include <time.h>

#define MS_NANOSECONDS_PER_SECOND UINT64_C(1000000000)

static inline uint64_t ms_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * MS_NANOSECONDS_PER_SECOND + (uint64_t)now.tv_nsec;
}

static inline struct timespec ms_timespec_of(uint64_t nanoseconds) {
  return (struct timespec){(time_t)(nanoseconds / MS_NANOSECONDS_PER_SECOND),
                           (long)(nanoseconds % MS_NANOSECONDS_PER_SECOND)};
}

#endif
