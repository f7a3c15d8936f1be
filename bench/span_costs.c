// The C side of workloads/spans.lua. Each loop takes the number of turns.

#include <lauxlib.h>

#include "include/moonscope.h"
#include "instrument/clock.h"

static int nanoseconds(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)ms_nanoseconds());
  return 1;
}

static uint64_t bare_clock(void) {
#ifdef __x86_64__
  return __builtin_ia32_rdtsc();
#else
  return ms_nanoseconds();
#endif
}

static int clock_loop(lua_State *L) {
  uint64_t total = 0;
  for (lua_Integer left = luaL_checkinteger(L, 1); left > 0; left--) {
    uint64_t start = bare_clock();
    total += bare_clock() - start;
  }
  lua_pushinteger(L, (lua_Integer)total);
  return 1;
}

static int span_loop(lua_State *L) {
  moonscope_timeline *tl = moonscope_timeline_of(L);
  if (!tl) return luaL_error(L, "not enough memory");
  moonscope_name name = moonscope_timeline_name(tl, "work", 4);
  for (lua_Integer left = luaL_checkinteger(L, 1); left > 0; left--) {
    moonscope_span span = moonscope_span_begin(tl, L, name);
    __asm__ volatile("" ::: "memory"); // Stands for the work, so that each turn tests the switch.
    moonscope_span_end(tl, L, span);
  }
  return 0;
}

static int do_nothing(lua_State *L) {
  (void)L;
  return 0;
}

static int empty_closable(lua_State *L) {
  lua_pushvalue(L, lua_upvalueindex(1));
  return 1;
}

__attribute__((visibility("default"))) int luaopen_span_costs(lua_State *L) {
  static const luaL_Reg functions[] = {{"nanoseconds", nanoseconds},
                                       {"clock_loop", clock_loop},
                                       {"span_loop", span_loop},
                                       {NULL, NULL}};
  luaL_newlib(L, functions);
  lua_newuserdatauv(L, 0, 0);
  lua_newtable(L);
  lua_pushcfunction(L, do_nothing);
  lua_setfield(L, -2, "__close");
  lua_setmetatable(L, -2);
  lua_pushcclosure(L, empty_closable, 1);
  lua_setfield(L, -2, "empty_closable");
  return 1;
}
