// The names of spans, marks and tags, each with a latency histogram. One thread writes, and any
// may read the first `count`.
#ifndef MS_TIMELINE_NAMES_H
#define MS_TIMELINE_NAMES_H

#include "instrument/memory.h"
#include "instrument/timeline/ring.h"
#include "recording/latency.h"

enum { MS_MAX_NAMES = 1 << 16, MS_MAX_TEXT = 1024, MS_OVERFLOW_NAME = 0, MS_RECENT_NAMES = 256 };

typedef struct ms_span_name {
  _Atomic uint64_t total, longest;
  uint64_t count;
  uint64_t threshold, count_at_next_threshold;
  _Atomic uint64_t *_Atomic octaves[MS_OCTAVES]; // Each is made when it is first needed.
  UT_hash_handle hh;
  uint32_t number;
  size_t size, place_size;
  char text[]; // For a function, followed by a NUL and the place where it is defined.
} ms_span_name;

typedef struct ms_span_names {
  ms_span_name *table;
  ms_span_name **by_number;
  _Atomic uint32_t count;
  ms_span_name *recent[MS_RECENT_NAMES]; // By the address that each was last looked up from.
} ms_span_names;

// Returns false if memory ran out.
bool ms_span_names_prepare(ms_span_names *names);

// These cut a text at MS_MAX_TEXT. Past MS_MAX_NAMES, or with no memory, they give
// MS_OVERFLOW_NAME.
uint32_t ms_span_name_number(ms_span_names *names, const char *text, size_t size);
uint32_t ms_function_name_number(ms_span_names *names, const char *text, const char *place);

_Atomic uint64_t *ms_add_octave(ms_span_name *name, unsigned octave);

// Returns false if memory ran out.
static inline bool ms_record_latency(ms_span_name *name, uint64_t nanoseconds) {
  unsigned bucket = ms_bucket_of(nanoseconds);
  _Atomic uint64_t *counts = MS_OWN(name->octaves[bucket / MS_OCTAVE_BUCKETS]);
  if (!counts && !(counts = ms_add_octave(name, bucket / MS_OCTAVE_BUCKETS))) return false;
  if (nanoseconds > MS_OWN(name->longest)) MS_PUBLISH(name->longest, nanoseconds);
  MS_PUBLISH(name->total, MS_OWN(name->total) + nanoseconds);
  MS_PUBLISH(counts[bucket % MS_OCTAVE_BUCKETS], MS_OWN(counts[bucket % MS_OCTAVE_BUCKETS]) + 1);
  name->count++;
  return true;
}

// A percentile of the name's spans so far, brought up to date now and then.
uint64_t ms_running_percentile(ms_span_name *name, double percent);
void ms_forget_percentiles(ms_span_names *names);

void ms_clear_latencies(ms_span_names *names);
void ms_span_names_free(ms_span_names *names);

#endif
