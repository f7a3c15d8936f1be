#include "recording/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

typedef struct ms_arena_block {
  struct ms_arena_block *older;
  size_t size;
  alignas(max_align_t) char bytes[];
} block;

enum { FIRST_BLOCK_SIZE = 8192, HUGE_PAGE_SIZE = 2 << 20 };

// A block for each allocation lets ASan see an overrun.
#ifdef __SANITIZE_ADDRESS__
enum { SHARE_BLOCKS = false };
#else
enum { SHARE_BLOCKS = true };
#endif

// Page faults would be a quarter of what a large report costs, so large blocks ask for huge pages.
static block *allocate_block(size_t size) {
  size_t whole = sizeof(block) + size;
  bool is_large = SHARE_BLOCKS && whole >= HUGE_PAGE_SIZE / 4;
  if (is_large) whole = roundup(whole, HUGE_PAGE_SIZE);
  block *made = is_large ? aligned_alloc(HUGE_PAGE_SIZE, whole) : malloc(whole);
  if (!made) return NULL;
  if (is_large) madvise(made, whole, MADV_HUGEPAGE);
  made->size = whole - sizeof(block);
  return made;
}

static bool add_block(ms_arena *arena, size_t size) {
  if (SHARE_BLOCKS) size = MAX(size, arena->newest ? 2 * arena->newest->size : FIRST_BLOCK_SIZE);
  block *added = allocate_block(size);
  if (!added) return false;
  added->older = arena->newest;
  arena->newest = added;
  arena->used = 0;
  return true;
}

void *ms_arena_take(ms_arena *arena, size_t size) {
  size_t start = roundup(arena->used, alignof(max_align_t));
  bool possible = size <= PTRDIFF_MAX / 2;
  if (!SHARE_BLOCKS || !possible || !arena->newest || start + size > arena->newest->size) {
    if (!possible || !add_block(arena, size)) {
      arena->failed = true;
      return NULL;
    }
    start = 0;
  }
  arena->used = start + size;
  return arena->newest->bytes + start;
}

void *ms_arena_array(ms_arena *arena, size_t count, size_t size) {
  size_t total;
  if (__builtin_mul_overflow(count, size, &total)) total = SIZE_MAX;
  void *array = ms_arena_take(arena, total);
  return array ? memset(array, 0, total) : NULL;
}

void *ms_arena_copy(ms_arena *arena, const void *data, size_t size) {
  char *copy = ms_arena_take(arena, size + 1);
  if (!copy) return NULL;
  if (size > 0) memcpy(copy, data, size);
  copy[size] = '\0';
  return copy;
}

static void *take(void *arena, size_t size) {
  return ms_arena_take(arena, size);
}

static void keep(void *context, void *pointer) {
  (void)context;
  (void)pointer;
}

ProtobufCAllocator ms_arena_allocator(ms_arena *arena) {
  return (ProtobufCAllocator){.alloc = take, .free = keep, .allocator_data = arena};
}

static void free_blocks(block *newest) {
  while (newest) {
    block *older = newest->older;
    free(newest);
    newest = older;
  }
}

void ms_arena_reset(ms_arena *arena) {
  if (arena->newest) {
    free_blocks(arena->newest->older);
    arena->newest->older = NULL;
  }
  arena->used = 0;
  arena->failed = false;
}

void ms_arena_free(ms_arena *arena) {
  free_blocks(arena->newest);
  *arena = (ms_arena){0};
}
