// A C host with a tracepoint on lines and on the garbage collector.
#include <stdio.h>
#include <stdlib.h>

#include <lauxlib.h>
#include <lualib.h>
#include <moonscope.h>

static bool print_event(lua_State *L, moonscope_event *event, void *out) {
  (void)L;
  moonscope_event_type type = moonscope_event_type_of(event);
  if (type == MOONSCOPE_EVENT_LINE) {
    fprintf(out, "line %d\n", moonscope_event_line(event));
  } else {
    fprintf(out, "%s\n", moonscope_event_type_name(type));
  }
  return false;
}

int main(void) {
  lua_State *L = luaL_newstate();
  if (!L) return EXIT_FAILURE;
  luaL_openlibs(L);
  lua_gc(L, LUA_GCSTOP);

  unsigned events = MOONSCOPE_EVENT_LINE | MOONSCOPE_EVENT_GC_BEGIN | MOONSCOPE_EVENT_GC_END;
  moonscope_tracepoint *tp = moonscope_tracepoint_new(L, events, print_event, stdout);
  const char *error = moonscope_tracepoint_enable(L, tp, NULL);
  if (!error && luaL_dostring(L, "local garbage = {}\n"
                                 "collectgarbage()\n"
                                 "return garbage"))
    error = lua_tostring(L, -1);
  moonscope_tracepoint_disable(tp);

  if (error) fprintf(stderr, "%s\n", error);
  lua_close(L);
  return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
