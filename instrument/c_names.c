#include "instrument/c_names.h"

#include <lauxlib.h>
#include <string.h>

#define CACHE_KEY "moonscope.c_names"

// The shortest name wins, so that the order of a table's keys does not matter.
static void consider(lua_State *L, int best, const char *module, const char *field) {
  bool is_global = strcmp(module, LUA_GNAME) == 0;
  const char *name =
      lua_pushfstring(L, "%s%s%s", is_global ? "" : module, is_global ? "" : ".", field);
  const char *rival = lua_tostring(L, best);
  ptrdiff_t longer = rival ? (ptrdiff_t)(strlen(name) - strlen(rival)) : -1;
  if (longer < 0 || (longer == 0 && strcmp(name, rival) < 0)) lua_copy(L, -1, best);
  lua_pop(L, 1);
}

// Pushes the name, or false.
static void search_modules(lua_State *L, int function) {
  lua_pushboolean(L, false);
  int best = lua_gettop(L), loaded = best + 1, name = best + 2, module = best + 3;
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  for (lua_pushnil(L); lua_next(L, loaded); lua_pop(L, 1)) {
    if (lua_type(L, name) != LUA_TSTRING || !lua_istable(L, module)) continue;
    for (lua_pushnil(L); lua_next(L, module); lua_pop(L, 1))
      if (lua_rawequal(L, -1, function) && lua_type(L, -2) == LUA_TSTRING)
        consider(L, best, lua_tostring(L, name), lua_tostring(L, -2));
  }
  lua_settop(L, best);
}

bool ms_replace_with_library_name(lua_State *L) {
  int function = lua_gettop(L), cache = function + 1;
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  if (!luaL_getsubtable(L, LUA_REGISTRYINDEX, CACHE_KEY)) {
    lua_pushliteral(L, "k");
    lua_setfield(L, cache, "__mode");
    lua_pushvalue(L, cache);
    lua_setmetatable(L, cache);
  }
  lua_pushvalue(L, function);
  if (lua_rawget(L, cache) == LUA_TNIL) {
    search_modules(L, function);
    lua_pushvalue(L, function);
    lua_pushvalue(L, -2);
    lua_rawset(L, cache);
  }
  bool found = lua_toboolean(L, -1);
  lua_copy(L, -1, function);
  lua_settop(L, found ? function : function - 1);
  return found;
}
