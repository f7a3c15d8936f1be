// Memory that is taken piece by piece and given back all at once.
#ifndef MS_RECORDING_ARENA_H
#define MS_RECORDING_ARENA_H

#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>
#include <stddef.h>

// All zeros is an empty arena.
typedef struct ms_arena {
  struct ms_arena_block *newest;
  size_t used; // Bytes taken from the newest block.
  bool failed; // An allocation has failed since the last reset.
} ms_arena;

// These return NULL only when memory runs out. An array is zeroed, and a copy is followed by a NUL.
void *ms_arena_take(ms_arena *arena, size_t size);
void *ms_arena_array(ms_arena *arena, size_t count, size_t size);
void *ms_arena_copy(ms_arena *arena, const void *data, size_t size);

ProtobufCAllocator ms_arena_allocator(ms_arena *arena);

// Forgets every allocation, but keeps the largest block for the next ones.
void ms_arena_reset(ms_arena *arena);
void ms_arena_free(ms_arena *arena);

#endif
