#include "instrument/timeline/names.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static ms_span_name *add_name(ms_span_names *names, const char *key, size_t key_size, size_t size) {
  uint32_t number = MS_OWN(names->count);
  ms_span_name *name = number < MS_MAX_NAMES ? calloc(1, sizeof *name + key_size) : NULL;
  if (!name) return NULL;
  name->number = number;
  name->size = size;
  name->place_size = key_size > size ? key_size - size - 1 : 0;
  memcpy(name->text, key, key_size);
  HASH_ADD_KEYPTR(hh, names->table, name->text, key_size, name);
  if (!name->hh.tbl) {
    free(name);
    return NULL;
  }
  names->by_number[number] = name;
  MS_PUBLISH(names->count, number + 1);
  return name;
}

bool ms_span_names_prepare(ms_span_names *names) {
  static const char overflow[] = "(other names)";
  if (MS_OWN(names->count) > 0) return true;
  if (!names->by_number) names->by_number = malloc(MS_MAX_NAMES * sizeof(ms_span_name *));
  return names->by_number && add_name(names, overflow, sizeof overflow - 1, sizeof overflow - 1);
}

static ms_span_name *look_up(ms_span_names *names, const char *key, size_t key_size, size_t size) {
  if (!ms_span_names_prepare(names)) return NULL;
  ms_span_name *name;
  HASH_FIND(hh, names->table, key, key_size, name);
  return name ?: add_name(names, key, key_size, size);
}

uint32_t ms_number_name_afresh(ms_span_names *names, const char *text, size_t size,
                               ms_span_name **recent) {
  *recent = look_up(names, text, size, size);
  return *recent ? (*recent)->number : MS_OVERFLOW_NAME;
}

uint32_t ms_function_name_number(ms_span_names *names, const char *text, const char *place) {
  char key[2 * MS_MAX_TEXT + 1];
  size_t size = strnlen(text, MS_MAX_TEXT);
  char *end = mempcpy(key, text, size);
  *end++ = '\0';
  end = mempcpy(end, place, strnlen(place, MS_MAX_TEXT));
  const ms_span_name *name = look_up(names, key, (size_t)(end - key), size);
  return name ? name->number : MS_OVERFLOW_NAME;
}

static __attribute__((noinline)) _Atomic uint64_t *add_octave(ms_span_names *names,
                                                              ms_span_name *name, unsigned octave) {
  _Atomic uint64_t *counts = calloc(MS_OCTAVE_BUCKETS, sizeof *counts);
  MS_PUBLISH(name->octaves[octave], counts);
  if (!counts) MS_PUBLISH(names->n_uncounted, MS_OWN(names->n_uncounted) + 1);
  return counts;
}

static inline void count_latency(ms_span_names *names, uint32_t number, uint64_t nanoseconds) {
  ms_span_name *name = names->by_number[number];
  unsigned bucket = ms_bucket_of(nanoseconds), octave = bucket / MS_OCTAVE_BUCKETS;
  _Atomic uint64_t *counts = MS_OWN(name->octaves[octave]) ?: add_octave(names, name, octave);
  if (!counts) return;
  if (nanoseconds > MS_OWN(name->longest)) MS_PUBLISH(name->longest, nanoseconds);
  MS_PUBLISH(name->total, MS_OWN(name->total) + nanoseconds);
  MS_PUBLISH(counts[bucket % MS_OCTAVE_BUCKETS], MS_OWN(counts[bucket % MS_OCTAVE_BUCKETS]) + 1);
  name->count++;
}

static void count_waiting(ms_span_names *names) {
  uint32_t count = MS_OWN(names->n_waiting);
  MS_PUBLISH(names->n_waiting, 0);
  for (uint32_t index = 0; index < count; index++) {
    uint64_t latency = MS_OWN(names->waiting[index]);
    count_latency(names, latency % MS_MAX_NAMES, latency >> MS_NAME_BITS);
  }
}

void ms_count_latencies(ms_span_names *names, uint32_t name, uint64_t nanoseconds) {
  count_waiting(names);
  count_latency(names, name, nanoseconds);
}

size_t ms_waiting_latencies(const ms_span_names *names, uint32_t name,
                            uint64_t nanoseconds[MS_LATENCY_BATCH]) {
  size_t found = 0;
  for (uint32_t index = MS_READ(names->n_waiting); index-- > 0;) {
    uint64_t latency = MS_READ(names->waiting[index]);
    if (latency % MS_MAX_NAMES == name) nanoseconds[found++] = latency >> MS_NAME_BITS;
  }
  return found;
}

enum { LONGEST_REFRESH = 255 };

uint64_t ms_running_percentile(ms_span_names *names, uint32_t number, double percent) {
  ms_span_name *name = names->by_number[number];
  if (name->uses_left-- > 0) return name->threshold;
  count_waiting(names);
  name->uses_left = MIN(name->count / 8, LONGEST_REFRESH);
  uint64_t above = name->count - ms_percentile_rank(name->count, percent), seen = 0;
  for (unsigned octave = MS_OCTAVES; octave-- > 0;) {
    _Atomic uint64_t *counts = MS_OWN(name->octaves[octave]);
    for (unsigned index = MS_OCTAVE_BUCKETS; counts && index-- > 0;) {
      seen += MS_OWN(counts[index]);
      if (seen > above)
        return name->threshold = ms_bucket_least(octave * MS_OCTAVE_BUCKETS + index + 1) - 1;
    }
  }
  return name->threshold = 0;
}

void ms_forget_percentiles(ms_span_names *names) {
  for (ms_span_name *name = names->table; name; name = name->hh.next) name->uses_left = 0;
}

void ms_clear_latencies(ms_span_names *names) {
  MS_PUBLISH(names->n_waiting, 0);
  MS_PUBLISH(names->n_uncounted, 0);
  for (ms_span_name *name = names->table; name; name = name->hh.next) {
    for (unsigned octave = 0; octave < MS_OCTAVES; octave++) {
      free(MS_OWN(name->octaves[octave]));
      MS_PUBLISH(name->octaves[octave], NULL);
    }
    MS_PUBLISH(name->total, 0);
    MS_PUBLISH(name->longest, 0);
    name->count = name->uses_left = 0;
  }
}

void ms_span_names_free(ms_span_names *names) {
  ms_clear_latencies(names);
  MS_HASH_FREE(names->table, free);
  free(names->by_number);
}
