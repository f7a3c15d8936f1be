// Argument checks that Lua's auxiliary library lacks.
#include <lauxlib.h>

#include "bindings/bindings.h"

bool ms_is_callable(lua_State *L, int index) {
  if (lua_isfunction(L, index)) return true;
  if (lua_isnone(L, index) || luaL_getmetafield(L, index, "__call") == LUA_TNIL) return false;
  lua_pop(L, 1);
  return true;
}

void ms_check_callable(lua_State *L, int index) {
  luaL_argexpected(L, ms_is_callable(L, index), index, "function");
}
