#include "recording/map.h"

#include <string.h>

enum { FIRST_CAPACITY = 16 };

static bool grow(ms_map *map, ms_arena *arena) {
  size_t capacity = map->capacity ? 2 * map->capacity : FIRST_CAPACITY;
  ms_map_entry *entries = ms_arena_take(arena, capacity * sizeof *entries);
  uint32_t *slots = ms_arena_array(arena, 2 * capacity, sizeof *slots);
  if (!entries || !slots) return false;
  if (map->size > 0) memcpy(entries, map->entries, map->size * sizeof *entries);
  *map = (ms_map){.entries = entries, .size = map->size, .capacity = capacity, .slots = slots};
  for (size_t i = 0; i < map->size; i++) *ms_map_slot(map, entries[i].key) = i + 1;
  return true;
}

ms_map_entry *ms_map_add(ms_map *map, ms_arena *arena, uint64_t key) {
  if (map->size == map->capacity && !grow(map, arena)) return NULL;
  map->entries[map->size] = (ms_map_entry){.key = key};
  *ms_map_slot(map, key) = map->size + 1;
  return &map->entries[map->size++];
}
