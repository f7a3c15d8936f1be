#include "tests/tracepoints/fixture.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

lua_State *open_libraries(lua_State *L) {
  ck_assert_ptr_nonnull(L);
  luaL_openlibs(L);
  luaL_requiref(L, "moonscope", luaopen_moonscope, 0);
  lua_setglobal(L, "ms");
  return L;
}

void push_chunk(lua_State *L, const char *text) {
  ck_assert_int_eq(luaL_loadbuffer(L, text, strlen(text), "@subject.lua"), LUA_OK);
}

void run_chunk(lua_State *L, const char *text) {
  push_chunk(L, text);
  if (lua_pcall(L, 0, 0, 0) != LUA_OK) ck_abort_msg("%s", lua_tostring(L, -1));
}

void append(event_log *log, const char *format, ...) {
  size_t used = strlen(log->text);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(log->text + used, sizeof log->text - used, format, arguments);
  va_end(arguments);
}

bool log_event(lua_State *L, moonscope_event *event, void *log) {
  (void)L;
  append(log, "%s", moonscope_event_type_name(moonscope_event_type_of(event)));
  if (moonscope_event_line(event)) append(log, " %d", moonscope_event_line(event));
  if (moonscope_event_reason(event)) append(log, " %s", moonscope_event_reason(event));
  append(log, ", ");
  return false;
}

void assert_logged(event_log *log, const char *expected) {
  ck_assert_str_eq(log->text, expected);
  log->text[0] = '\0';
}

moonscope_tracepoint *trace(lua_State *L, unsigned events, moonscope_callback callback,
                            void *data) {
  moonscope_tracepoint *tp = moonscope_tracepoint_new(L, events, callback, data);
  ck_assert_pstr_eq(moonscope_tracepoint_enable(L, tp, NULL), NULL);
  lua_pop(L, 1);
  return tp;
}
