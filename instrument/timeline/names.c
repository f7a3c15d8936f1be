#include "instrument/timeline/names.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static ms_span_name *add_name(ms_span_names *names, const char *key, size_t key_size, size_t size) {
  uint32_t number = MS_READ(names->count);
  ms_span_name *name = number < MS_MAX_NAMES ? calloc(1, sizeof *name + key_size) : NULL;
  if (!name) return NULL;
  name->number = number;
  name->size = size;
  name->place_size = key_size - size;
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
  if (MS_READ(names->count) > 0) return true;
  if (!names->by_number) names->by_number = malloc(MS_MAX_NAMES * sizeof(ms_span_name *));
  return names->by_number && add_name(names, overflow, sizeof overflow - 1, sizeof overflow - 1);
}

static uint32_t number_of(ms_span_names *names, const char *key, size_t key_size, size_t size) {
  ms_span_name *name;
  HASH_FIND(hh, names->table, key, key_size, name);
  if (!name && ms_span_names_prepare(names)) name = add_name(names, key, key_size, size);
  return name ? name->number : MS_OVERFLOW_NAME;
}

uint32_t ms_span_name_number(ms_span_names *names, const char *text, size_t size,
                             const char *place) {
  size = MIN(size, MS_MAX_TEXT);
  if (!place) return number_of(names, text, size, size);
  char key[2 * MS_MAX_TEXT];
  const char *end = mempcpy(mempcpy(key, text, size), place, strnlen(place, MS_MAX_TEXT));
  return number_of(names, key, (size_t)(end - key), size);
}

_Atomic uint64_t *ms_add_octave(ms_span_name *name, unsigned octave) {
  _Atomic uint64_t *counts = calloc(MS_OCTAVE_BUCKETS, sizeof *counts);
  MS_PUBLISH(name->octaves[octave], counts);
  return counts;
}

enum { LONGEST_REFRESH = 256 };

uint64_t ms_running_percentile(ms_span_name *name, double percent) {
  if (name->count < name->count_at_next_threshold) return name->threshold;
  name->count_at_next_threshold = name->count + MIN(name->count / 8 + 1, LONGEST_REFRESH);
  uint64_t above = name->count - ms_percentile_rank(name->count, percent), seen = 0;
  for (unsigned octave = MS_OCTAVES; octave-- > 0;) {
    _Atomic uint64_t *counts = MS_READ(name->octaves[octave]);
    for (unsigned index = MS_OCTAVE_BUCKETS; counts && index-- > 0;) {
      seen += MS_READ(counts[index]);
      if (seen > above)
        return name->threshold = ms_bucket_least(octave * MS_OCTAVE_BUCKETS + index + 1) - 1;
    }
  }
  return name->threshold = 0;
}

void ms_clear_latencies(ms_span_names *names) {
  for (ms_span_name *name = names->table; name; name = name->hh.next) {
    for (unsigned octave = 0; octave < MS_OCTAVES; octave++) {
      free(MS_READ(name->octaves[octave]));
      MS_PUBLISH(name->octaves[octave], NULL);
    }
    MS_PUBLISH(name->total, 0);
    MS_PUBLISH(name->longest, 0);
    name->count = name->count_at_next_threshold = 0;
  }
}

void ms_span_names_free(ms_span_names *names) {
  ms_clear_latencies(names);
  MS_HASH_FREE(names->table, free);
  free(names->by_number);
}
