// Knows only Lua, so it builds against liblua as well as Moonscope. Runs its argument.
#include <lauxlib.h>
#include <lualib.h>

int main(int argc, char **argv) {
  lua_State *L = argc == 2 ? luaL_newstate() : NULL;
  if (!L) return 1;
  luaL_openlibs(L);
  int failed = luaL_dostring(L, argv[1]);
  lua_close(L);
  return failed;
}
