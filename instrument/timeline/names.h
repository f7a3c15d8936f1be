// The names of spans, marks and tags, each with a latency histogram. One thread writes, and any
// may read the first `count`.
#ifndef MS_TIMELINE_NAMES_H
#define MS_TIMELINE_NAMES_H

#include <string.h>
#include <sys/param.h>

#include "instrument/memory.h"
#include "instrument/timeline/ring.h"
#include "recording/latency.h"

enum { MS_MAX_NAMES = 1 << 16, MS_MAX_TEXT = 1024, MS_OVERFLOW_NAME = 0, MS_RECENT_NAMES = 256 };

typedef struct ms_span_name {
  _Atomic uint64_t total, longest;
  uint64_t count;
  uint64_t threshold, uses_left;                 // Of the running percentile.
  _Atomic uint64_t *_Atomic octaves[MS_OCTAVES]; // Each is made when it is first needed.
  UT_hash_handle hh;
  uint32_t number;
  size_t size, place_size;
  char text[]; // For a function, followed by a NUL and the place where it is defined.
} ms_span_name;

// The processor finishes earlier work before it reads its clock, and finding a bucket is a long
// chain of steps. So latencies wait to be counted in a batch, where those chains overlap. Each is
// its nanoseconds above its name's number.
enum { MS_LATENCY_BATCH = 64, MS_NAME_BITS = 16 };
_Static_assert(MS_MAX_NAMES == 1 << MS_NAME_BITS, "a waiting latency has room for any name");

typedef struct ms_span_names {
  ms_span_name *table;
  ms_span_name **by_number;
  _Atomic uint32_t count;
  ms_span_name *recent[MS_RECENT_NAMES]; // By the address that each was last looked up from.
  _Atomic uint32_t n_waiting;
  _Atomic uint64_t waiting[MS_LATENCY_BATCH];
  _Atomic uint64_t n_uncounted; // For lack of memory.
} ms_span_names;

// Returns false if memory ran out.
bool ms_span_names_prepare(ms_span_names *names);

uint32_t ms_number_name_afresh(ms_span_names *names, const char *text, size_t size,
                               ms_span_name **recent);

// Names are short, so this costs less than a call to memcmp.
static inline bool ms_are_same_bytes(const char *a, const char *b, size_t size) {
  if (size < 4)
    return size == 0 || (a[0] == b[0] && a[size / 2] == b[size / 2] && a[size - 1] == b[size - 1]);
  for (size_t at = 0; at + 4 < size; at += 4)
    if (memcmp(a + at, b + at, 4) != 0) return false;
  return memcmp(a + size - 4, b + size - 4, 4) == 0;
}

// These two cut a text at MS_MAX_TEXT. Past MS_MAX_NAMES, or with no memory, they give
// MS_OVERFLOW_NAME.
static inline uint32_t ms_span_name_number(ms_span_names *names, const char *text, size_t size) {
  size = MIN(size, MS_MAX_TEXT);
  ms_span_name **recent = &names->recent[(uintptr_t)text / 16 % MS_RECENT_NAMES], *name = *recent;
  if (name && name->hh.keylen == size && ms_are_same_bytes(name->text, text, size))
    return name->number;
  return ms_number_name_afresh(names, text, size, recent);
}

uint32_t ms_function_name_number(ms_span_names *names, const char *text, const char *place);

// Counts this latency and those that are waiting.
void ms_count_latencies(ms_span_names *names, uint32_t name, uint64_t nanoseconds);

static inline void ms_record_latency(ms_span_names *names, uint32_t name, uint64_t nanoseconds) {
  uint32_t count = MS_OWN(names->n_waiting);
  if (count == MS_LATENCY_BATCH || nanoseconds > UINT64_MAX >> MS_NAME_BITS) {
    ms_count_latencies(names, name, nanoseconds);
  } else {
    MS_PUBLISH(names->waiting[count], nanoseconds << MS_NAME_BITS | name);
    MS_PUBLISH(names->n_waiting, count + 1);
  }
}

// Any thread may call this, after it has read the name's histogram. It then finds none twice,
// though it can miss a batch that is being counted. Returns how many there are.
size_t ms_waiting_latencies(const ms_span_names *names, uint32_t name,
                            uint64_t nanoseconds[MS_LATENCY_BATCH]);

// A percentile of the name's spans so far, brought up to date now and then.
uint64_t ms_running_percentile(ms_span_names *names, uint32_t number, double percent);
void ms_forget_percentiles(ms_span_names *names);

void ms_clear_latencies(ms_span_names *names);
void ms_span_names_free(ms_span_names *names);

#endif
