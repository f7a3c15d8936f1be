// Argument checks that Lua's auxiliary library lacks.
#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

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

const char *ms_string_or_empty(lua_State *L, int index) {
  return lua_type(L, index) == LUA_TSTRING ? lua_tostring(L, index) : "";
}

const char *ms_check_c_string(lua_State *L, int index) {
  size_t size;
  const char *text = luaL_checklstring(L, index, &size);
  luaL_argcheck(L, strlen(text) == size, index, "string contains a zero byte");
  return text;
}

static int count_results(lua_State *L, int status, lua_KContext index) {
  (void)status;
  return lua_gettop(L) - (int)index + 1;
}

int ms_call_to_the_end(lua_State *L, int index) {
  lua_callk(L, lua_gettop(L) - index, LUA_MULTRET, index, count_results);
  return count_results(L, LUA_OK, index);
}

bool ms_first_option(lua_State *L, int index) {
  if (lua_isnoneornil(L, index)) return false;
  luaL_checktype(L, index, LUA_TTABLE);
  lua_pushnil(L);
  return lua_next(L, index);
}

bool ms_next_option(lua_State *L, int index) {
  lua_pop(L, 1);
  return lua_next(L, index);
}

void ms_refuse_option(lua_State *L, int index, const char *choices) {
  const char *name = luaL_tolstring(L, -2, NULL);
  luaL_argerror(L, index, lua_pushfstring(L, "unknown option '%s'; %s", name, choices));
}

void ms_expect_option(lua_State *L, int index, bool is_right, const char *expected) {
  if (is_right) return;
  const char *name = lua_tostring(L, -2);
  const char *got = lua_type(L, -1) == LUA_TSTRING
                        ? lua_pushfstring(L, "string '%s'", lua_tostring(L, -1))
                    : lua_type(L, -1) == LUA_TNUMBER ? lua_tostring(L, -1)
                                                     : luaL_typename(L, -1);
  luaL_argerror(L, index,
                lua_pushfstring(L, "option '%s' must be %s, got %s", name, expected, got));
}

unsigned ms_check_option_range(lua_State *L, int index, unsigned least, unsigned most) {
  lua_Integer number = lua_type(L, -1) == LUA_TNUMBER ? lua_tointeger(L, -1) : 0;
  char range[48];
  snprintf(range, sizeof range, "from %u to %u", least, most);
  ms_expect_option(L, index, number >= least && number <= most, range);
  return (unsigned)number;
}
