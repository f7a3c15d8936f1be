// ms.tracepoint and its methods.
#include <lauxlib.h>
#include <string.h>

#include "bindings/bindings.h"

static moonscope_tracepoint *check_self(lua_State *L) {
  return luaL_checkudata(L, 1, MOONSCOPE_TRACEPOINT_TYPE);
}

static unsigned check_event(lua_State *L, int index) {
  size_t size;
  const char *name = luaL_checklstring(L, index, &size);
  for (unsigned type = 1; type & MOONSCOPE_LUA_EVENTS; type *= 2)
    if (strlen(name) == size && strcmp(name, moonscope_event_type_name(type)) == 0) return type;
  lua_pushfstring(L, "unknown event '%s'; the events are ", name);
  for (unsigned type = 1; type & MOONSCOPE_LUA_EVENTS; type *= 2) {
    lua_pushfstring(L, type == 1 ? "%s" : ", %s", moonscope_event_type_name(type));
    lua_concat(L, 2);
  }
  return (unsigned)luaL_argerror(L, index, lua_tostring(L, -1));
}

static int new_tracepoint(lua_State *L) {
  int callback = lua_gettop(L) + (lua_gettop(L) == 0 || lua_type(L, -1) == LUA_TSTRING);
  unsigned events = 0;
  for (int index = 1; index < callback; index++) events |= check_event(L, index);
  luaL_argexpected(L, ms_is_callable(L, callback), callback, "callback function");
  lua_pushvalue(L, lua_upvalueindex(1));
  moonscope_tracepoint_new_lua(L, events ? events : MOONSCOPE_DEFAULT_EVENTS);
  return 1;
}

// The value is on top of the stack, above its key.
static void read_option(lua_State *L, moonscope_filter *filter, int target_index) {
  const char *name = ms_string_or_empty(L, -2);
  if (strcmp(name, "target") == 0) {
    ms_expect_option(L, 2, lua_isfunction(L, -1), "a Lua function");
    lua_copy(L, -1, target_index);
    filter->target = target_index;
  } else if (strcmp(name, "line") == 0) {
    lua_Integer line = lua_type(L, -1) == LUA_TNUMBER ? lua_tointeger(L, -1) : 0;
    ms_expect_option(L, 2, line >= 1 && line <= INT_MAX, "a line number");
    filter->line = (int)line;
  } else if (strcmp(name, "thread") == 0) {
    ms_expect_option(L, 2, lua_isthread(L, -1), "a coroutine");
    filter->thread = lua_tothread(L, -1);
  } else if (strcmp(name, "source") == 0) {
    ms_expect_option(L, 2, lua_type(L, -1) == LUA_TSTRING, "a string");
    filter->source = lua_tostring(L, -1);
    luaL_argcheck(L, strlen(filter->source) == lua_rawlen(L, -1), 2,
                  "option 'source' contains a zero byte");
  } else {
    luaL_argerror(
        L, 2,
        lua_pushfstring(L, "unknown option '%s'; the options are target, line, thread, source",
                        luaL_tolstring(L, -2, NULL)));
  }
}

// Reads the table at index 2, and pushes one value, which the filter may refer to.
static moonscope_filter read_filter(lua_State *L) {
  moonscope_filter filter = {.size = sizeof filter};
  lua_pushnil(L);
  int target_index = lua_gettop(L);
  for (bool more = ms_first_option(L, 2); more; more = ms_next_option(L, 2))
    read_option(L, &filter, target_index);
  return filter;
}

static void raise_refusal(lua_State *L, const char *refusal, const moonscope_filter *filter) {
  if (!refusal) return;
  if (filter && filter->line) luaL_error(L, "cannot trace line %d: %s", filter->line, refusal);
  luaL_error(L, "cannot trace: %s", refusal);
}

static int enable(lua_State *L) {
  moonscope_tracepoint *tp = check_self(L);
  moonscope_filter options;
  const moonscope_filter *filter =
      lua_isnoneornil(L, 2) ? NULL : (options = read_filter(L), &options);
  lua_pushboolean(L, moonscope_tracepoint_enabled(tp));
  raise_refusal(L, moonscope_tracepoint_enable(L, tp, filter), filter);
  return 1;
}

static int disable(lua_State *L) {
  moonscope_tracepoint *tp = check_self(L);
  lua_pushboolean(L, moonscope_tracepoint_enabled(tp));
  moonscope_tracepoint_disable(tp);
  return 1;
}

static int enabled(lua_State *L) {
  lua_pushboolean(L, moonscope_tracepoint_enabled(check_self(L)));
  return 1;
}

static int rearm(lua_State *L) {
  moonscope_tracepoint_rearm(check_self(L));
  return 0;
}

static int with(lua_State *L) {
  moonscope_tracepoint *tp = check_self(L);
  bool has_options = lua_istable(L, 2) && !ms_is_callable(L, 2);
  int function_index = has_options ? 3 : 2, top = lua_gettop(L);
  ms_check_callable(L, function_index);
  moonscope_filter options;
  const moonscope_filter *filter = has_options ? (options = read_filter(L), &options) : NULL;
  raise_refusal(L, moonscope_tracepoint_begin_with(L, tp, filter), filter);
  lua_settop(L, top);
  return ms_call_to_the_end(L, function_index);
}

static int without(lua_State *L) {
  moonscope_tracepoint *tp = check_self(L);
  ms_check_callable(L, 2);
  raise_refusal(L, moonscope_tracepoint_begin_without(L, tp), NULL);
  return ms_call_to_the_end(L, 2);
}

static int instrumented(lua_State *L) {
  lua_pushboolean(L, moonscope_is_instrumented(L));
  return 1;
}

void ms_bind_tracepoints(lua_State *L) {
  static const luaL_Reg methods[] = {{"enable", enable}, {"disable", disable}, {"enabled", enabled},
                                     {"rearm", rearm},   {"with", with},       {"without", without},
                                     {NULL, NULL}};
  luaL_newmetatable(L, MOONSCOPE_TRACEPOINT_TYPE);
  luaL_newlib(L, methods);
  lua_setfield(L, -2, "__index");
  lua_pop(L, 1);

  ms_push_event_object(L);
  lua_pushcclosure(L, new_tracepoint, 1);
  lua_setfield(L, -2, "tracepoint");
  lua_pushcfunction(L, instrumented);
  lua_setfield(L, -2, "instrumented");
  moonscope_push_disable(L);
  lua_setfield(L, -2, "DISABLE");
}
