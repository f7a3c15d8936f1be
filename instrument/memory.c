#include "instrument/memory.h"

#include <stdalign.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { PAGE_RUN = 1 << 20 };

static _Thread_local struct {
  bool in_use;
  char *next;
  size_t left;
} pages;

void ms_avoid_the_heap(void) {
  pages.in_use = true;
}

static void *take_from_pages(size_t size) {
  size += -size % alignof(max_align_t);
  if (size > pages.left) {
    char *run =
        mmap(NULL, size + PAGE_RUN, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (run == MAP_FAILED) return NULL;
    pages.next = run;
    pages.left = size + PAGE_RUN;
  }
  pages.next += size;
  pages.left -= size;
  return pages.next - size;
}

void *ms_allocate(size_t size) {
  return pages.in_use ? take_from_pages(size) : calloc(1, size);
}

void ms_release(void *block) {
  if (!pages.in_use) free(block);
}
