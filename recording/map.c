#include "recording/map.h"

#include <string.h>

enum { FIRST_CAPACITY = 16 };

static uint32_t *find_slot(const ms_map *map, uint64_t key) {
  size_t mask = 2 * map->capacity - 1;
  size_t at = (key ^ key >> 29) * UINT64_C(0x9E3779B97F4A7C15) >> __builtin_clzll(mask);
  while (map->slots[at] && map->entries[map->slots[at] - 1].key != key) at = (at + 1) & mask;
  return &map->slots[at];
}

static bool grow(ms_map *map, ms_arena *arena) {
  size_t capacity = map->capacity ? 2 * map->capacity : FIRST_CAPACITY;
  ms_map_entry *entries = ms_arena_array(arena, capacity, sizeof *entries);
  uint32_t *slots = ms_arena_array(arena, 2 * capacity, sizeof *slots);
  if (!entries || !slots) return false;
  if (map->size > 0) memcpy(entries, map->entries, map->size * sizeof *entries);
  *map = (ms_map){.entries = entries, .size = map->size, .capacity = capacity, .slots = slots};
  for (size_t i = 0; i < map->size; i++) *find_slot(map, entries[i].key) = i + 1;
  return true;
}

ms_map_entry *ms_map_at(ms_map *map, ms_arena *arena, uint64_t key) {
  if (map->size == map->capacity && !grow(map, arena)) return NULL;
  uint32_t *slot = find_slot(map, key);
  if (!*slot) {
    map->entries[map->size].key = key;
    *slot = ++map->size;
  }
  return &map->entries[*slot - 1];
}

uint64_t ms_map_count(const ms_map *map, uint64_t key) {
  uint32_t slot = map->size > 0 ? *find_slot(map, key) : 0;
  return slot ? map->entries[slot - 1].count : 0;
}
