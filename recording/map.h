// A table of counts by integer key. It costs nothing until used, and lives in an arena.
#ifndef MS_RECORDING_MAP_H
#define MS_RECORDING_MAP_H

#include <stdint.h>

#include "recording/arena.h"

typedef struct ms_map_entry {
  uint64_t key, count;
  union { // For the caller's use.
    const char *text;
    void *item;
  };
} ms_map_entry;

// All zeros is an empty map.
typedef struct ms_map {
  ms_map_entry *entries; // In the order in which they were added.
  size_t size, capacity;
  uint32_t *slots; // 2 * capacity of them: an entry's index plus 1, or 0.
} ms_map;

static inline uint32_t *ms_map_slot(const ms_map *map, uint64_t key) {
  size_t mask = 2 * map->capacity - 1;
  size_t at = (key ^ key >> 29) * UINT64_C(0x9E3779B97F4A7C15) >> __builtin_clzll(mask);
  while (map->slots[at] && map->entries[map->slots[at] - 1].key != key) at = (at + 1) & mask;
  return &map->slots[at];
}

// NULL if there is no such entry.
static inline ms_map_entry *ms_map_find(const ms_map *map, uint64_t key) {
  uint32_t slot = map->size > 0 ? *ms_map_slot(map, key) : 0;
  return slot ? &map->entries[slot - 1] : NULL;
}

// Adds an entry for a key that has none. NULL if memory runs out.
ms_map_entry *ms_map_add(ms_map *map, ms_arena *arena, uint64_t key);

// Finds or adds an entry, which stays in place until the next is added. NULL if memory runs out.
static inline ms_map_entry *ms_map_at(ms_map *map, ms_arena *arena, uint64_t key) {
  return ms_map_find(map, key) ?: ms_map_add(map, arena, key);
}

// 0 if there is no such entry.
static inline uint64_t ms_map_count(const ms_map *map, uint64_t key) {
  const ms_map_entry *entry = ms_map_find(map, key);
  return entry ? entry->count : 0;
}

#endif
