// The cheapest exact counts that stock Lua offers: of instructions with `lua5.4 -l count_hook`,
// and of lines with `-l count_hook.lines`. Each module is a function that returns the total so far.

#include <lauxlib.h>
#include <lua.h>

static lua_Integer events;

static void count(lua_State *L, lua_Debug *event) {
  (void)L;
  (void)event;
  events++;
}

static int total(lua_State *L) {
  lua_pushinteger(L, events);
  return 1;
}

// A new coroutine inherits the hook of the thread that makes it.
static int start(lua_State *L, int mask) {
  lua_sethook(L, count, mask, 1);
  lua_pushcfunction(L, total);
  return 1;
}

__attribute__((visibility("default"))) int luaopen_count_hook(lua_State *L) {
  return start(L, LUA_MASKCOUNT);
}

__attribute__((visibility("default"))) int luaopen_count_hook_lines(lua_State *L) {
  return start(L, LUA_MASKLINE);
}
