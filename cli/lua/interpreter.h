// What moonscope-lua does differently from Lua's own interpreter.
#ifndef MS_CLI_LUA_INTERPRETER_H
#define MS_CLI_LUA_INTERPRETER_H

#include <lua.h>
#include <signal.h>

// Exits if the first argument is --help or --version.
void ms_answer_long_option(int argc, char **argv);

lua_State *ms_new_state(void);
void ms_open_libraries(lua_State *L);
int ms_set_interrupt_action(int signal, const struct sigaction *action);

void *ms_allocate_repeatably(void *data, void *block, size_t old_size, size_t new_size);

#endif
