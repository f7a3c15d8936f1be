// The `ev` object. It holds nothing: each use asks for the running callback's event.
#include <lauxlib.h>

#include "bindings/bindings.h"

static const moonscope_event *check_event(lua_State *L) {
  const moonscope_event *event = moonscope_current_event(L);
  if (!event) luaL_error(L, "an event is valid only inside its callback; copy what you keep");
  return event;
}

static void push_if_positive(lua_State *L, int number) {
  if (number > 0) {
    lua_pushinteger(L, number);
  } else {
    lua_pushnil(L);
  }
}

static void push_type(lua_State *L, const moonscope_event *event) {
  lua_pushstring(L, moonscope_event_type_name(moonscope_event_type_of(event)));
}

static void push_line(lua_State *L, const moonscope_event *event) {
  push_if_positive(L, moonscope_event_line(event));
}

static void push_pc(lua_State *L, const moonscope_event *event) {
  push_if_positive(L, moonscope_event_pc(event));
}

static void push_opcode(lua_State *L, const moonscope_event *event) {
  lua_pushstring(L, moonscope_event_opcode(event));
}

static void push_reason(lua_State *L, const moonscope_event *event) {
  lua_pushstring(L, moonscope_event_reason(event));
}

static void push_taken(lua_State *L, const moonscope_event *event) {
  int taken = moonscope_event_taken(event);
  if (taken >= 0) {
    lua_pushboolean(L, taken);
  } else {
    lua_pushnil(L);
  }
}

typedef struct field {
  const char *name;
  void (*push)(lua_State *L, const moonscope_event *event);
} field;

static const field fields[] = {
    {"event", push_type},
    {"source", moonscope_event_push_source},
    {"line", push_line},
    {"func", moonscope_event_push_function},
    {"name", moonscope_event_push_name},
    {"thread", moonscope_event_push_thread},
    {"reason", push_reason},
    {"error", moonscope_event_push_error},
    {"pc", push_pc},
    {"opcode", push_opcode},
    {"taken", push_taken},
    {NULL, NULL},
};

static int locals(lua_State *L) {
  moonscope_event_push_locals(L, check_event(L));
  return 1;
}

static int traceback(lua_State *L) {
  moonscope_event_push_traceback(L, check_event(L));
  return 1;
}

static int arguments(lua_State *L) {
  return moonscope_event_push_arguments(L, check_event(L));
}

static int results(lua_State *L) {
  return moonscope_event_push_results(L, check_event(L));
}

static int allow_reentry(lua_State *L) {
  check_event(L);
  ms_check_callable(L, 2);
  moonscope_call_with_reentry(L, lua_gettop(L) - 2, LUA_MULTRET);
  return lua_gettop(L) - 1;
}

// The upvalue maps each name to a method, or to its entry in `fields`.
static int get(lua_State *L) {
  const moonscope_event *event = check_event(L);
  lua_settop(L, 2);
  if (lua_rawget(L, lua_upvalueindex(1)) == LUA_TLIGHTUSERDATA)
    ((const field *)lua_touserdata(L, 2))->push(L, event);
  return 1;
}

void ms_push_event_object(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"locals", locals},   {"traceback", traceback},         {"arguments", arguments},
      {"results", results}, {"allow_reentry", allow_reentry}, {NULL, NULL}};
  lua_newuserdatauv(L, 0, 0);
  luaL_newmetatable(L, "moonscope.event");
  luaL_newlib(L, methods);
  for (const field *each = fields; each->name; each++) {
    lua_pushlightuserdata(L, (void *)each);
    lua_setfield(L, -2, each->name);
  }
  lua_pushcclosure(L, get, 1);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, -2);
}
