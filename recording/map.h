// A table of counts by integer key. It costs nothing until used, and lives in an arena.
#ifndef MS_RECORDING_MAP_H
#define MS_RECORDING_MAP_H

#include <stdint.h>

#include "recording/arena.h"

typedef struct ms_map_entry {
  uint64_t key, count;
  const char *text; // For the caller's use.
} ms_map_entry;

// All zeros is an empty map.
typedef struct ms_map {
  ms_map_entry *entries; // In the order in which they were added.
  size_t size, capacity;
  uint32_t *slots; // 2 * capacity of them: an entry's index plus 1, or 0.
} ms_map;

// Finds or adds an entry, which stays in place until the next call. NULL if memory runs out.
ms_map_entry *ms_map_at(ms_map *map, ms_arena *arena, uint64_t key);

// 0 if there is no such entry.
uint64_t ms_map_count(const ms_map *map, uint64_t key);

#endif
