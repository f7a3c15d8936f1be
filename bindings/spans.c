// ms.span, ms.mark and links. The span handles and their metatable are upvalues.
//
// A span allocates nothing: its handle is a shared userdata that stands for one moonscope_span.
#include <lauxlib.h>

#include "bindings/bindings.h"

#define HANDLES lua_upvalueindex(1)
#define METATABLE lua_upvalueindex(2)

enum { HANDLES_MADE_AHEAD = 16 * 17 }; // For spans up to 16 deep.

static const char span_type[] = "moonscope.span";

typedef struct span_handle {
  const char *type; // Quicker to check than a metatable.
  moonscope_timeline *tl;
  moonscope_span span;
} span_handle;

moonscope_timeline *ms_enter_timeline(lua_State *L) {
  moonscope_timeline *tl = moonscope_timeline_of(L);
  moonscope_timeline_hide_call(tl, L);
  return tl;
}

static inline moonscope_name check_name(lua_State *L, moonscope_timeline *tl, int index) {
  size_t size;
  const char *text = lua_tolstring(L, index, &size) ?: luaL_checklstring(L, index, &size);
  return moonscope_timeline_is_recording(tl) ? moonscope_timeline_name(tl, text, size) : 0;
}

static void make_handle(lua_State *L, moonscope_timeline *tl, moonscope_span span, int handles,
                        int metatable) {
  span_handle *handle = lua_newuserdatauv(L, sizeof *handle, 0);
  *handle = (span_handle){span_type, tl, span};
  lua_pushvalue(L, metatable);
  lua_setmetatable(L, -2);
  lua_rawseti(L, handles, span + 1);
}

static int open_span(lua_State *L) {
  moonscope_timeline *tl = ms_enter_timeline(L);
  moonscope_span span = moonscope_span_begin_for_caller(tl, L, check_name(L, tl, 1));
  while (lua_rawgeti(L, HANDLES, span + 1) == LUA_TNIL)
    make_handle(L, tl, span, HANDLES, METATABLE);
  return 1;
}

static inline __attribute__((always_inline)) const span_handle *enter_method(lua_State *L) {
  const span_handle *handle = lua_touserdata(L, 1);
  if (!handle || lua_rawlen(L, 1) != sizeof *handle || handle->type != span_type) {
    luaL_typeerror(L, 1, span_type);
    __builtin_unreachable();
  }
  moonscope_timeline_hide_call(handle->tl, L);
  return handle;
}

static int close_span(lua_State *L) {
  const span_handle *handle = enter_method(L);
  moonscope_span_end(handle->tl, L, handle->span);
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
  const span_handle *handle = enter_method(L);
  moonscope_name key = check_name(L, handle->tl, 2);
  moonscope_value value = check_value(L, 3);
  moonscope_span_tag(handle->tl, L, handle->span, key, &value);
  lua_settop(L, 1);
  return 1;
}

static int mark(lua_State *L) {
  moonscope_timeline *tl = ms_enter_timeline(L);
  moonscope_mark(tl, L, check_name(L, tl, 1));
  return 0;
}

static int link_out(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)moonscope_link_out(ms_enter_timeline(L), L));
  return 1;
}

static int link_in(lua_State *L) {
  bool is_link =
      moonscope_link_in(ms_enter_timeline(L), L, (moonscope_link)luaL_checkinteger(L, 1));
  luaL_argcheck(L, is_link, 1, "not a link that ms.link_out returned");
  return 0;
}

void ms_bind_spans(lua_State *L, moonscope_timeline *tl) {
  static const luaL_Reg functions[] = {{"span", open_span},
                                       {"mark", mark},
                                       {"link_out", link_out},
                                       {"link_in", link_in},
                                       {NULL, NULL}};
  static const luaL_Reg metamethods[] = {{"__close", close_span}, {NULL, NULL}};
  static const luaL_Reg methods[] = {{"tag", tag}, {NULL, NULL}};
  int module = lua_gettop(L), handles = module + 1, metatable = module + 2;
  lua_createtable(L, HANDLES_MADE_AHEAD, 0);
  lua_newtable(L);
  ms_set_text(L, "__name", span_type);
  luaL_setfuncs(L, metamethods, 0);
  lua_newtable(L);
  luaL_setfuncs(L, methods, 0);
  lua_setfield(L, metatable, "__index");
  for (moonscope_span span = 0; span < HANDLES_MADE_AHEAD; span++)
    make_handle(L, tl, span, handles, metatable);
  lua_pushvalue(L, module);
  lua_pushvalue(L, handles);
  lua_pushvalue(L, metatable);
  luaL_setfuncs(L, functions, 2);
  lua_settop(L, module);
}
