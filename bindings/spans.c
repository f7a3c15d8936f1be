// ms.span, ms.mark and links. Each function has the timeline and the span handles as upvalues.
//
// A span allocates nothing: its handle is a shared userdata that stands for a depth among the
// running coroutine's spans.
#include <lauxlib.h>

#include "bindings/bindings.h"

#define SPAN_TYPE "moonscope.span"
#define HANDLES lua_upvalueindex(2)
#define METATABLE lua_upvalueindex(3)

enum { HANDLES_MADE_AHEAD = 32 };

static moonscope_timeline *enter(lua_State *L) {
  moonscope_timeline *tl = lua_touserdata(L, lua_upvalueindex(1));
  moonscope_timeline_hide_call(tl, L);
  return tl;
}

static moonscope_name check_name(lua_State *L, moonscope_timeline *tl, int index) {
  size_t size;
  const char *text = luaL_checklstring(L, index, &size);
  return moonscope_timeline_is_recording(tl) ? moonscope_timeline_name(tl, text, size) : 0;
}

static void make_handle(lua_State *L, moonscope_span depth, int handles, int metatable) {
  *(moonscope_span *)lua_newuserdatauv(L, sizeof depth, 0) = depth;
  lua_pushvalue(L, metatable);
  lua_setmetatable(L, -2);
  lua_rawseti(L, handles, depth + 1);
}

static int span(lua_State *L) {
  moonscope_timeline *tl = enter(L);
  moonscope_span depth = moonscope_span_begin_for_caller(tl, L, check_name(L, tl, 1));
  while (lua_rawgeti(L, HANDLES, depth + 1) == LUA_TNIL) make_handle(L, depth, HANDLES, METATABLE);
  return 1;
}

static moonscope_span check_span(lua_State *L) {
  const moonscope_span *depth = lua_touserdata(L, 1);
  luaL_argexpected(L, depth && lua_getmetatable(L, 1) && lua_rawequal(L, -1, METATABLE), 1,
                   SPAN_TYPE);
  return depth ? *depth : 0;
}

static int close_span(lua_State *L) {
  moonscope_span_end(enter(L), L, check_span(L));
  return 0;
}

static moonscope_value check_value(lua_State *L, int index) {
  moonscope_value value = {.type = MOONSCOPE_TEXT};
  if (lua_isinteger(L, index))
    return (moonscope_value){MOONSCOPE_INTEGER, .integer = lua_tointeger(L, index)};
  if (lua_type(L, index) == LUA_TNUMBER)
    return (moonscope_value){MOONSCOPE_NUMBER, .number = lua_tonumber(L, index)};
  if (lua_isboolean(L, index))
    return (moonscope_value){MOONSCOPE_BOOLEAN, .boolean = lua_toboolean(L, index)};
  luaL_argexpected(L, lua_type(L, index) == LUA_TSTRING, index, "string, number or boolean");
  value.text = lua_tolstring(L, index, &value.size);
  return value;
}

static int tag(lua_State *L) {
  moonscope_timeline *tl = enter(L);
  lua_settop(L, 3);
  moonscope_span depth = check_span(L);
  moonscope_name key = check_name(L, tl, 2);
  moonscope_value value = check_value(L, 3);
  moonscope_span_tag(tl, L, depth, key, &value);
  lua_settop(L, 1);
  return 1;
}

static int mark(lua_State *L) {
  moonscope_timeline *tl = enter(L);
  moonscope_mark(tl, L, check_name(L, tl, 1));
  return 0;
}

static int link_out(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)moonscope_link_out(enter(L), L));
  return 1;
}

static int link_in(lua_State *L) {
  bool is_link = moonscope_link_in(enter(L), L, (moonscope_link)luaL_checkinteger(L, 1));
  luaL_argcheck(L, is_link, 1, "not a link that ms.link_out returned");
  return 0;
}

// Sets functions in the table on top of the stack.
static void set_functions(lua_State *L, const luaL_Reg *functions, moonscope_timeline *tl,
                          int handles) {
  lua_pushlightuserdata(L, tl);
  lua_pushvalue(L, handles);
  lua_pushvalue(L, handles + 1);
  luaL_setfuncs(L, functions, 3);
}

void ms_bind_spans(lua_State *L, moonscope_timeline *tl) {
  static const luaL_Reg functions[] = {
      {"span", span}, {"mark", mark}, {"link_out", link_out}, {"link_in", link_in}, {NULL, NULL}};
  static const luaL_Reg metamethods[] = {{"__close", close_span}, {NULL, NULL}};
  static const luaL_Reg methods[] = {{"tag", tag}, {NULL, NULL}};
  int module = lua_gettop(L), handles = module + 1, metatable = module + 2;
  lua_createtable(L, HANDLES_MADE_AHEAD, 0);
  lua_newtable(L);
  ms_set_text(L, "__name", SPAN_TYPE);
  set_functions(L, metamethods, tl, handles);
  lua_newtable(L);
  set_functions(L, methods, tl, handles);
  lua_setfield(L, metatable, "__index");
  for (moonscope_span depth = 0; depth < HANDLES_MADE_AHEAD; depth++)
    make_handle(L, depth, handles, metatable);
  lua_pushvalue(L, module);
  set_functions(L, functions, tl, handles);
  lua_settop(L, module);
}
