// Argument checks that Lua's auxiliary library lacks.
#include <lauxlib.h>

#include "bindings/bindings.h"

void ms_check_callable(lua_State *L, int index) {
  if (lua_isfunction(L, index)) return;
  luaL_argexpected(L, luaL_getmetafield(L, index, "__call") != LUA_TNIL, index, "function");
  lua_pop(L, 1);
}
