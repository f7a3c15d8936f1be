// The interpreter's state: on jemalloc, with the module ready to require.
#include <lualib.h>
#include <stdlib.h>

#include "cli/lua/interpreter.h"
#include "include/moonscope.h"

#ifdef MS_JEMALLOC
#include <jemalloc/jemalloc.h>
#else
#define sdallocx(block, size, flags) free(block)
#endif

// Lua knows each block's size, which saves jemalloc from looking it up.
static void *allocate(void *data, void *block, size_t old_size, size_t new_size) {
  (void)data, (void)old_size;
  if (new_size > 0) return block ? realloc(block, new_size) : malloc(new_size);
  if (block) sdallocx(block, old_size, 0);
  return NULL;
}

lua_State *ms_new_state(void) {
  return moonscope_new_state(moonscope_is_repeatable() ? ms_allocate_repeatably : allocate, NULL);
}

void ms_open_libraries(lua_State *L) {
  luaL_openlibs(L);
  moonscope_preload(L);
}
