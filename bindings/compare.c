// ms.compare.
#include <lauxlib.h>
#include <math.h>
#include <stdio.h>

#include "bindings/bindings.h"

static double number_field(lua_State *L, const char *key) {
  lua_getfield(L, 1, key);
  return lua_tonumber(L, -1);
}

static int to_text(lua_State *L) {
  double untraced = number_field(L, "untraced"), after = number_field(L, "after");
  const char *unit = untraced >= 1e-3 ? "ms" : "us";
  double scale = untraced >= 1e-3 ? 1e3 : 1e6;
  char text[LUAL_BUFFERSIZE];
  snprintf(text, sizeof text,
           "          %12s  %7s  %12s  %9s\n"
           "untraced  %9.3f %s  %7.2f\n"
           "traced    %9.3f %s  %7.2f  %12.0f  %9.1f\n"
           "after     %9.3f %s  %7.2f",
           "time", "ratio", "events", "ns/event", untraced * scale, unit, 1.0,
           number_field(L, "traced") * scale, unit, number_field(L, "ratio"),
           number_field(L, "events"), number_field(L, "ns_per_event"), after * scale, unit,
           after / untraced);
  lua_pushstring(L, text);
  return 1;
}

static void set_number(lua_State *L, const char *key, double number) {
  lua_pushnumber(L, number);
  lua_setfield(L, -2, key);
}

static int compare(lua_State *L) {
  moonscope_tracepoint *tp = luaL_checkudata(L, 1, MOONSCOPE_TRACEPOINT_TYPE);
  ms_check_callable(L, 2);
  moonscope_comparison result;
  moonscope_compare(L, tp, lua_gettop(L) - 2, &result);

  lua_createtable(L, 0, 6);
  set_number(L, "untraced", result.untraced);
  set_number(L, "traced", result.traced);
  set_number(L, "after", result.after);
  set_number(L, "ratio", result.ratio);
  set_number(L, "ns_per_event", result.ns_per_event);
  lua_pushinteger(L, llround(result.events));
  lua_setfield(L, -2, "events");
  luaL_newmetatable(L, "moonscope.comparison");
  lua_pushcfunction(L, to_text);
  lua_setfield(L, -2, "__tostring");
  lua_setmetatable(L, -2);
  return 1;
}

void ms_bind_compare(lua_State *L) {
  lua_pushcfunction(L, compare);
  lua_setfield(L, -2, "compare");
}
