// An allocator whose addresses follow from the order of its calls alone. Lua hashes tables,
// functions and coroutines by address, so that is what makes `pairs` repeatable over them.
// jemalloc cannot promise this: it gives memory back by the clock.
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#include "cli/lua/interpreter.h"

enum { GRAIN = 16, STEPS_PER_DOUBLING = 4, N_CLASSES = 64 * STEPS_PER_DOUBLING };
enum { LEAST_MAPPING = 4 << 20 };

// Far from where Linux maps anything of its own accord, even with 39-bit addresses.
#ifdef __SANITIZE_ADDRESS__
#define HEAP_START ((char *)(UINT64_C(1) << 45)) // Above the sanitizer's shadow.
#else
#define HEAP_START ((char *)(UINT64_C(1) << 37))
#endif

static struct {
  char *next, *end;
  void *free_lists[N_CLASSES];
} heap = {HEAP_START, HEAP_START, {NULL}}; // NOLINT(performance-no-int-to-ptr)

// Rounds `size` up to its class's, and returns the class.
static unsigned classify(size_t *size) {
  size_t grains = (*size - 1) / GRAIN;
  unsigned shift = 0;
  while (grains >> shift >= (size_t)2 * STEPS_PER_DOUBLING) shift++;
  *size = (((grains >> shift) + 1) << shift) * GRAIN;
  return shift * STEPS_PER_DOUBLING + (unsigned)(grains >> shift);
}

static void *take(size_t size) {
  void **list = &heap.free_lists[classify(&size)], *block = *list;
  if (block) {
    *list = *(void **)block;
    return block;
  }
  if (size > (size_t)(heap.end - heap.next)) {
    size_t more = (size / LEAST_MAPPING + 1) * LEAST_MAPPING;
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE;
    if (mmap(heap.end, more, PROT_READ | PROT_WRITE, flags, -1, 0) != heap.end) return NULL;
    heap.end += more;
  }
  heap.next += size;
  return heap.next - size;
}

void *ms_allocate_repeatably(void *data, void *block, size_t old_size, size_t new_size) {
  (void)data;
  if (new_size > SIZE_MAX / 4) return NULL;
  size_t old_room = old_size, new_room = new_size;
  unsigned old_class = block ? classify(&old_room) : 0;
  if (block && new_size > 0 && classify(&new_room) == old_class) return block;
  void *moved = new_size > 0 ? take(new_size) : NULL;
  if (!block || (!moved && new_size > 0)) return moved;
  if (moved) memcpy(moved, block, old_size < new_size ? old_size : new_size);
  *(void **)block = heap.free_lists[old_class];
  heap.free_lists[old_class] = block;
  return moved;
}
