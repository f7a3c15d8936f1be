// What the C tests of tracepoints share.
#ifndef MS_TESTS_TRACEPOINTS_FIXTURE_H
#define MS_TESTS_TRACEPOINTS_FIXTURE_H

#include <moonscope.h>

#include <lauxlib.h>
#include <lualib.h>

#include "tests/support/check_main.h"

typedef struct event_log {
  char text[2048];
} event_log;

// Opens the standard libraries, and the module as the global `ms`.
lua_State *open_libraries(lua_State *L);

void push_chunk(lua_State *L, const char *text);
void run_chunk(lua_State *L, const char *text);

__attribute__((format(printf, 2, 3))) void append(event_log *log, const char *format, ...);

// A callback that appends the event's name, line and reason to an event_log, as "return 3 tail, ".
bool log_event(lua_State *L, moonscope_event *event, void *log);

// Checks the log, and empties it.
void assert_logged(event_log *log, const char *expected);

// Enables a new tracepoint, and leaves nothing on the stack.
moonscope_tracepoint *trace(lua_State *L, unsigned events, moonscope_callback callback, void *data);

#endif
