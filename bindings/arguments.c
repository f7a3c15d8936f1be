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

void ms_refuse_option(lua_State *L, int index, const char *choices) {
  const char *name = luaL_tolstring(L, -2, NULL);
  luaL_argerror(L, index, lua_pushfstring(L, "unknown option '%s'; %s", name, choices));
}

void ms_expect_option(lua_State *L, int index, bool is_right, const char *expected) {
  if (is_right) return;
  const char *name = lua_tostring(L, -2);
  const char *got = lua_type(L, -1) == LUA_TNUMBER ? lua_tostring(L, -1) : luaL_typename(L, -1);
  luaL_argerror(L, index,
                lua_pushfstring(L, "option '%s' must be %s, got %s", name, expected, got));
}
