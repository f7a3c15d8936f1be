// USAGE_ANALYSIS_*, usage, count and save.
#include <errno.h>
#include <lauxlib.h>
#include <string.h>

#include "bindings/bindings.h"

static unsigned own_counter(lua_State *L) {
  return (unsigned)lua_tointeger(L, lua_upvalueindex(1));
}

static int start(lua_State *L) {
  moonscope_counters_start(L, own_counter(L));
  return 0;
}

static int stop(lua_State *L) {
  moonscope_counters_stop(L, own_counter(L));
  return 0;
}

static int running(lua_State *L) {
  lua_pushboolean(L, moonscope_counters_running(L, own_counter(L)));
  return 1;
}

static int clear(lua_State *L) {
  moonscope_counters_clear(L, own_counter(L));
  return 0;
}

static int usage(lua_State *L) {
  ms_push_usage(L, moonscope_usage_take);
  return 1;
}

static int finish_count(lua_State *L, int status, lua_KContext context) {
  (void)status, (void)context;
  ms_push_usage(L, moonscope_count_end);
  lua_insert(L, 1);
  return lua_gettop(L);
}

static int count(lua_State *L) {
  ms_check_callable(L, 1);
  if (moonscope_count_begin(L) != 0) return luaL_error(L, "not enough memory");
  lua_callk(L, lua_gettop(L) - 1, LUA_MULTRET, 0, finish_count);
  return finish_count(L, LUA_OK, 0);
}

static int save(lua_State *L) {
  const char *path = ms_check_c_string(L, 1);
  int error = moonscope_save(L, path);
  if (error != 0) return luaL_error(L, "cannot save %s: %s", path, strerror(error));
  lua_pushboolean(L, true);
  return 1;
}

static void bind_switch(lua_State *L, const char *name, moonscope_counter counter) {
  static const luaL_Reg verbs[] = {
      {"START", start}, {"STOP", stop}, {"RUNNING", running}, {"CLEAR", clear}, {NULL, NULL}};
  for (const luaL_Reg *verb = verbs; verb->name; verb++) {
    lua_pushfstring(L, "USAGE_ANALYSIS_%s_%s", name, verb->name);
    lua_pushinteger(L, counter);
    lua_pushcclosure(L, verb->func, 1);
    lua_rawset(L, -3);
  }
}

void ms_bind_counters(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"usage", usage}, {"count", count}, {"save", save}, {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
  bind_switch(L, "INSN", MOONSCOPE_INSN);
  bind_switch(L, "OPERAND", MOONSCOPE_OPERAND);
  bind_switch(L, "REGISTER", MOONSCOPE_REGISTER);
}
