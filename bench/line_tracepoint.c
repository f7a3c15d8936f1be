// Counts lines with a tracepoint whose callback is in C, as count_hook.c does with a hook.
// The module is a function that returns the total so far.

#include <lauxlib.h>

#include "include/moonscope.h"

static lua_Integer lines;

static bool count(lua_State *L, moonscope_event *event, void *data) {
  (void)L;
  (void)event;
  (void)data;
  lines++;
  return false;
}

static int total(lua_State *L) {
  lua_pushinteger(L, lines);
  return 1;
}

__attribute__((visibility("default"))) int luaopen_line_tracepoint(lua_State *L) {
  moonscope_tracepoint *tp = moonscope_tracepoint_new(L, MOONSCOPE_EVENT_LINE, count, NULL);
  const char *refusal = moonscope_tracepoint_enable(L, tp, NULL);
  if (refusal) return luaL_error(L, "%s", refusal);
  lua_pushcfunction(L, total);
  return 1;
}
