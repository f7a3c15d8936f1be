// A cache of the places where no callback wants an event. A place is any number but 0 that stands
// for all that filters and silences can tell of the event, such as a C function's address.
#ifndef MS_VM_IGNORED_H
#define MS_VM_IGNORED_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { MS_PLACE_BITS = 7, MS_PLACE_WAYS = 2 };

typedef struct ms_ignored {
  bool has_any;
  uintptr_t places[1 << MS_PLACE_BITS][MS_PLACE_WAYS];
} ms_ignored;

static inline uintptr_t *ms_ways_of_place(ms_ignored *ignored, uintptr_t place) {
  return ignored->places[(uint32_t)place * 0x9e3779b1U >> (32 - MS_PLACE_BITS)];
}

static inline bool ms_is_ignored(ms_ignored *ignored, uintptr_t place) {
  const uintptr_t *ways = ms_ways_of_place(ignored, place);
  return ways[0] == place || ways[1] == place;
}

static inline void ms_ignore(ms_ignored *ignored, uintptr_t place) {
  uintptr_t *ways = ms_ways_of_place(ignored, place);
  ways[1] = ways[0];
  ways[0] = place;
  ignored->has_any = true;
}

// Call this when a callback may come to want a place, or an address to mean another.
static inline void ms_forget_ignored(ms_ignored *ignored) {
  if (ignored->has_any) memset(ignored, 0, sizeof *ignored);
}

#endif
