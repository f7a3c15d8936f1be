// The buckets of a latency histogram: 64 to each doubling, so a bucket's middle is within 0.8% of
// every value in it.
#ifndef MS_RECORDING_LATENCY_H
#define MS_RECORDING_LATENCY_H

#include <stdint.h>

enum { MS_OCTAVE_BITS = 6, MS_OCTAVE_BUCKETS = 1 << MS_OCTAVE_BITS };
enum { MS_OCTAVES = 64 - MS_OCTAVE_BITS + 1, MS_BUCKETS = MS_OCTAVES * MS_OCTAVE_BUCKETS };

static inline unsigned ms_bucket_of(uint64_t value) {
  unsigned shift = 63 - MS_OCTAVE_BITS - (unsigned)__builtin_clzll(value | MS_OCTAVE_BUCKETS);
  return shift * MS_OCTAVE_BUCKETS + (unsigned)(value >> shift);
}

static inline unsigned ms_bucket_shift(unsigned bucket) {
  return bucket < MS_OCTAVE_BUCKETS ? 0 : bucket / MS_OCTAVE_BUCKETS - 1;
}

static inline uint64_t ms_bucket_least(unsigned bucket) {
  unsigned shift = ms_bucket_shift(bucket);
  return (uint64_t)(bucket - shift * MS_OCTAVE_BUCKETS) << shift;
}

static inline uint64_t ms_bucket_middle(unsigned bucket) {
  return ms_bucket_least(bucket) + (UINT64_C(1) << ms_bucket_shift(bucket)) / 2;
}

// How many of `count` values, in order, reach up to a percentile. At least 1.
static inline uint64_t ms_percentile_rank(uint64_t count, double percent) {
  double above = (double)count * (100 - percent) / 100 + 1e-9;
  return above < (double)count ? count - (uint64_t)above : 1;
}

#endif
