// The cheapest exact count that stock Lua offers: `lua5.4 -l count_hook SCRIPT`.
// The module is a function that returns the total so far.

#include <lauxlib.h>
#include <lua.h>

static lua_Integer instructions;

static void count(lua_State *L, lua_Debug *event) {
  (void)L;
  (void)event;
  instructions++;
}

static int total(lua_State *L) {
  lua_pushinteger(L, instructions);
  return 1;
}

// A new coroutine inherits the hook of the thread that makes it.
__attribute__((visibility("default"))) int luaopen_count_hook(lua_State *L) {
  lua_sethook(L, count, LUA_MASKCOUNT, 1);
  lua_pushcfunction(L, total);
  return 1;
}
