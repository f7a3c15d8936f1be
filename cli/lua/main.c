// moonscope-lua: Lua's own command line and REPL.
#include <lprefix.h>

#include <lauxlib.h>
#include <lualib.h>

#include "cli/lua/interpreter.h"

#define luaL_newstate ms_new_state
#define luaL_openlibs ms_open_libraries
#define sigaction(signal, action, previous) ms_set_interrupt_action(signal, action)
#define main ms_lua_main

#include <lua.c> // NOLINT(bugprone-suspicious-include)

#undef main

int main(int argc, char **argv) {
  ms_answer_long_option(argc, argv);
  return ms_lua_main(argc, argv);
}
