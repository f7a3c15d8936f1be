#include "tests/faults/failing_heap.h"

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
char *__real_strdup(const char *text);
char *__real_getcwd(char *buffer, size_t size);
FILE *__real_fopen(const char *path, const char *mode);
FILE *__real_open_memstream(char **text, size_t *size);
void __real_free(void *block);

enum { MAX_OWN_BLOCKS = 4096 };

budget lua_budget, own_budget;

// A list and not a count, because `free` is also given blocks that libc made for itself.
static uintptr_t own_blocks[MAX_OWN_BLOCKS];
static size_t n_own_blocks, n_lua_blocks;

size_t live_blocks(void) {
  return n_own_blocks + n_lua_blocks;
}

static bool is_granted(budget *left) {
  if (left->successes-- > 0 || left->failures-- <= 0) return true;
  errno = ENOMEM;
  return false;
}

static void *remember(void *block) {
  if (n_own_blocks == MAX_OWN_BLOCKS) abort();
  if (block) own_blocks[n_own_blocks++] = (uintptr_t)block;
  return block;
}

static void forget(uintptr_t address) {
  for (size_t index = n_own_blocks; address && index-- > 0;) {
    if (own_blocks[index] != address) continue;
    own_blocks[index] = own_blocks[--n_own_blocks];
    return;
  }
}

void *allocate_for_lua(void *unused, void *block, size_t old_size, size_t size) {
  (void)unused;
  if (size == 0) {
    n_lua_blocks -= block != NULL;
    __real_free(block);
    return NULL;
  }
  if ((!block || size > old_size) && !is_granted(&lua_budget)) return NULL;
  n_lua_blocks += block == NULL;
  return __real_realloc(block, size);
}

void *__wrap_malloc(size_t size) {
  return is_granted(&own_budget) ? remember(__real_malloc(size)) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
  return is_granted(&own_budget) ? remember(__real_calloc(count, size)) : NULL;
}

void *__wrap_realloc(void *block, size_t size) {
  if (!is_granted(&own_budget)) return NULL;
  forget((uintptr_t)block);
  return remember(__real_realloc(block, size));
}

void *__wrap_aligned_alloc(size_t alignment, size_t size) {
  return is_granted(&own_budget) ? remember(__real_aligned_alloc(alignment, size)) : NULL;
}

char *__wrap_strdup(const char *text) {
  return is_granted(&own_budget) ? remember(__real_strdup(text)) : NULL;
}

char *__wrap_getcwd(char *buffer, size_t size) {
  if (buffer) return __real_getcwd(buffer, size);
  return is_granted(&own_budget) ? remember(__real_getcwd(NULL, size)) : NULL;
}

FILE *__wrap_fopen(const char *path, const char *mode) {
  return is_granted(&own_budget) ? __real_fopen(path, mode) : NULL;
}

FILE *__wrap_open_memstream(char **text, size_t *size) {
  return is_granted(&own_budget) ? __real_open_memstream(text, size) : NULL;
}

void __wrap_free(void *block) {
  forget((uintptr_t)block);
  __real_free(block);
}
