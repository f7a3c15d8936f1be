// The `moonscope` module. moonscope.lua beside this file describes it.
#include <lauxlib.h>

#include "bindings/bindings.h"

int luaopen_moonscope(lua_State *L) {
  luaL_checkversion(L);
  lua_newtable(L);
  ms_bind_counters(L);
  ms_bind_tracepoints(L);
  ms_bind_compare(L);
  ms_bind_coverage(L);
  ms_bind_profiler(L);
  ms_bind_timeline(L);
  return 1;
}
