// Making a state, and offering it the module.
#include <lauxlib.h>
#include <lualib.h>

#include "include/moonscope.h"
#include "vm/vm.h"

void moonscope_preload(lua_State *L) {
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  lua_pushcfunction(L, luaopen_moonscope);
  lua_setfield(L, -2, "moonscope");
  lua_pop(L, 1);
}

__attribute__((visibility("default"))) void luaL_openlibs(lua_State *L) {
  ms_vm_open_libraries(L);
  if (moonscope_is_measured()) moonscope_preload(L);
}

lua_State *moonscope_new_state(lua_Alloc allocator, void *data) {
  return ms_vm_new_state(allocator, data);
}
