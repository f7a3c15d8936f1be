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
  ms_owner *owner = ms_push_usage_owner(L);
  ms_own(L, owner, moonscope_usage_take(L));
  ms_convert_usage(L, -1);
  return 1;
}

// Nothing may allocate while the count is open: the collector could run finalizers.
static int finish_count(lua_State *L, int status, lua_KContext owner) {
  (void)status;
  ms_own(L, (ms_owner *)owner, moonscope_count_end(L)); // NOLINT(performance-no-int-to-ptr)
  ms_convert_usage(L, 1);
  return lua_gettop(L);
}

static int count(lua_State *L) {
  ms_check_callable(L, 1);
  lua_KContext owner = (lua_KContext)ms_push_usage_owner(L);
  lua_insert(L, 1);
  if (moonscope_count_begin(L) != 0) return luaL_error(L, "not enough memory");
  lua_callk(L, lua_gettop(L) - 2, LUA_MULTRET, owner, finish_count);
  return finish_count(L, LUA_OK, owner);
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
