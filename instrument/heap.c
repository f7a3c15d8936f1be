// How much memory a state and its allocator hold.
#include "include/moonscope.h"
#include "vm/vm.h"

// Present only where jemalloc is the process's allocator.
__attribute__((weak, visibility("default"))) int
mallctl(const char *name, void *old_value, size_t *old_size, void *new_value, size_t new_size);

static bool read_statistic(const char *name, size_t *value) {
  size_t size = sizeof *value;
  return mallctl(name, value, &size, NULL, 0) == 0;
}

void moonscope_memory_of(lua_State *L, moonscope_memory *memory) {
  *memory = (moonscope_memory){.heap = ms_vm_heap_bytes(L)};
  uint64_t refresh = 1;
  memory->has_jemalloc = mallctl && mallctl("epoch", NULL, NULL, &refresh, sizeof refresh) == 0 &&
                         read_statistic("stats.allocated", &memory->allocated) &&
                         read_statistic("stats.resident", &memory->resident) &&
                         read_statistic("stats.retained", &memory->retained);
}
