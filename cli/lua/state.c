// The interpreter's state: on jemalloc, with the module ready to require.
#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>

#include "cli/lua/interpreter.h"
#include "include/moonscope.h"

#ifdef MS_JEMALLOC
#include <jemalloc/jemalloc.h>

// Lua knows each block's size, which saves jemalloc from looking it up. The blocks are those of
// the same malloc that the state was made with.
static void *allocate(void *data, void *block, size_t old_size, size_t new_size) {
  (void)data;
  if (new_size > 0) return block ? realloc(block, new_size) : malloc(new_size);
  if (block) sdallocx(block, old_size, 0);
  return NULL;
}
#endif

lua_State *ms_new_state(void) {
  lua_State *L = luaL_newstate();
#ifdef MS_JEMALLOC
  if (L) lua_setallocf(L, allocate, NULL);
#endif
  return L;
}

void ms_open_libraries(lua_State *L) {
  luaL_openlibs(L);
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  lua_pushcfunction(L, luaopen_moonscope);
  lua_setfield(L, -2, "moonscope");
  lua_pop(L, 1);
}
