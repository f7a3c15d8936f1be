// The tracepoint functions of moonscope.h.
#include <string.h>

#include "tests/tracepoints/fixture.h"

static lua_State *L;
static event_log seen;

static void set_up(void) {
  L = open_libraries(luaL_newstate());
  seen = (event_log){0};
}

static void tear_down(void) {
  lua_close(L);
}

START_TEST(each_event_has_a_name) {
  for (unsigned type = 1; type & MOONSCOPE_ALL_EVENTS; type *= 2)
    append(&seen, "%s ", moonscope_event_type_name(type));
  assert_logged(&seen, "line call return c_call c_return error catch coroutine_begin coroutine_end "
                       "resume yield load instruction branch gc_begin gc_end ");
  ck_assert_ptr_null(moonscope_event_type_name(0));
  ck_assert_ptr_null(moonscope_event_type_name(MOONSCOPE_DEFAULT_EVENTS));
  ck_assert_ptr_null(moonscope_event_type_name(MOONSCOPE_ALL_EVENTS + 1));
}

static bool describe(lua_State *stage, moonscope_event *event, void *data) {
  ck_assert(stage != L && lua_gettop(stage) == 0 && moonscope_event_thread(event) == L);
  ck_assert_ptr_eq(moonscope_current_event(L), event);
  moonscope_event_push_function(stage, event);
  moonscope_event_push_thread(stage, event);
  moonscope_event_push_locals(stage, event);
  moonscope_event_push_traceback(stage, event);
  ck_assert(lua_isfunction(stage, 1) && lua_tothread(stage, 2) == L && lua_istable(stage, 3));
  ck_assert_ptr_nonnull(strstr(lua_tostring(stage, 4), "subject.lua:"));
  moonscope_event_push_source(stage, event);
  moonscope_event_push_name(stage, event);
  moonscope_event_push_error(stage, event);
  int n_values = moonscope_event_push_arguments(stage, event);
  n_values += moonscope_event_push_results(stage, event);
  for (int index = 5; index <= 7 + n_values; index++)
    append(data, "%s ", luaL_tolstring(stage, index, NULL));
  const char *opcode = moonscope_event_opcode(event);
  append(data, "%d %s %d ", moonscope_event_pc(event), opcode ? opcode : "-",
         moonscope_event_taken(event));
  return log_event(stage, event, data);
}

START_TEST(a_callback_reads_each_field) {
  run_chunk(L, "function f(a) if a then return a, 2 end error('no', 0) end");
  trace(L,
        MOONSCOPE_EVENT_CALL | MOONSCOPE_EVENT_RETURN | MOONSCOPE_EVENT_BRANCH |
            MOONSCOPE_EVENT_ERROR,
        describe, &seen);
  for (int argument = 1; argument >= 0; argument--) {
    lua_getglobal(L, "f");
    lua_pushboolean(L, argument);
    lua_pcall(L, 1, 0, 0);
  }
  assert_logged(&seen, "@subject.lua f nil true 0 - -1 call 1, "
                       "@subject.lua f nil 1 TEST 0 branch 1, "
                       "@subject.lua f nil true 2 0 - -1 return 1 return, "
                       "@subject.lua f nil false 0 - -1 call 1, "
                       "@subject.lua f nil 1 TEST 1 branch 1, "
                       "@subject.lua f no 0 - -1 error 1, "
                       "@subject.lua f nil 0 - -1 return 1 error, ");
  ck_assert_ptr_null(moonscope_current_event(L));
}

static bool log_once(lua_State *stage, moonscope_event *event, void *data) {
  return !log_event(stage, event, data);
}

START_TEST(returning_true_silences_a_place) {
  moonscope_tracepoint *tp = trace(L, MOONSCOPE_EVENT_LINE, log_once, &seen);
  for (int round = 0; round < 2; round++) {
    run_chunk(L, "for i = 1, 3 do\ni = 0 end");
    assert_logged(&seen, "line 1, line 2, ");
    moonscope_tracepoint_rearm(tp);
  }
}

START_TEST(a_lua_callback_gets_its_argument_and_may_silence_itself) {
  push_chunk(L, "calls = (calls or 0) + 1 return ...");
  moonscope_push_disable(L);
  moonscope_tracepoint *tp = moonscope_tracepoint_new_lua(L, MOONSCOPE_EVENT_LINE);
  ck_assert_int_eq(lua_gettop(L), 1);
  ck_assert_ptr_eq(luaL_testudata(L, 1, MOONSCOPE_TRACEPOINT_TYPE), tp);
  lua_gc(L, LUA_GCCOLLECT);
  moonscope_tracepoint_enable(L, tp, NULL);
  run_chunk(L, "for _ = 1, 5 do end assert(calls == 1)");
}

START_TEST(filters_apply_and_bad_ones_change_nothing) {
  moonscope_tracepoint *tp = trace(L, MOONSCOPE_EVENT_LINE, log_event, &seen);
  lua_pushcfunction(L, luaopen_base);
  push_chunk(L, "local a = 1\nlocal b = 2");
  moonscope_filter good = {sizeof good, .target = -1, .line = 2, .thread = L, .source = "sub*"};
  ck_assert_pstr_eq(moonscope_tracepoint_enable(L, tp, &good), NULL);
  lua_State *stranger = luaL_newstate();
  const struct {
    moonscope_filter filter;
    const char *culprit;
  } bad[] = {
      {{.target = 2}, "size"},
      {{sizeof good, .target = 1}, "C function"},
      {{sizeof good, .target = 5}, "target"},
      {{sizeof good, .target = 2, .line = 7}, "line"},
      {{sizeof good, .target = 2, .line = -1}, "line"},
      {{sizeof good, .line = 1}, "line"},
      {{sizeof good, .thread = stranger}, "thread"},
  };
  for (size_t index = 0; index < sizeof bad / sizeof *bad; index++) {
    const char *refusal = moonscope_tracepoint_enable(L, tp, &bad[index].filter);
    ck_assert(refusal && strstr(refusal, bad[index].culprit));
  }
  lua_close(stranger);
  ck_assert_int_eq(lua_gettop(L), 2);
  lua_call(L, 0, 0);
  assert_logged(&seen, "line 2, ");
}

static int leave_a_block_open(lua_State *thread) {
  moonscope_tracepoint *tp = lua_touserdata(thread, 1);
  ck_assert(!moonscope_tracepoint_end_block(thread));
  ck_assert_pstr_eq(moonscope_tracepoint_begin_with(thread, tp, NULL), NULL);
  ck_assert_pstr_eq(moonscope_tracepoint_begin_without(thread, tp), NULL);
  ck_assert(!moonscope_tracepoint_enabled(tp) && !moonscope_is_instrumented(thread));
  ck_assert(moonscope_tracepoint_end_block(thread));
  ck_assert(moonscope_tracepoint_enabled(tp) && moonscope_is_instrumented(thread));
  return lua_toboolean(thread, 2) ? lua_error(thread) : 0;
}

START_TEST(a_block_ends_with_the_function_that_began_it) {
  moonscope_tracepoint *tp = moonscope_tracepoint_new(L, MOONSCOPE_EVENT_LINE, log_event, &seen);
  for (int fails = 0; fails <= 1; fails++) {
    lua_pushcfunction(L, leave_a_block_open);
    lua_pushvalue(L, 1);
    lua_pushboolean(L, fails);
    ck_assert_int_eq(lua_pcall(L, 2, 0, 0), fails ? LUA_ERRRUN : LUA_OK);
    ck_assert(!moonscope_tracepoint_enabled(tp) && !moonscope_is_instrumented(L));
    ck_assert_int_eq(lua_gethookmask(L), 0);
  }
}

START_TEST(a_block_outside_any_function_survives_errors) {
  moonscope_tracepoint *tp = moonscope_tracepoint_new(L, MOONSCOPE_EVENT_LINE, log_event, &seen);
  ck_assert_pstr_eq(moonscope_tracepoint_begin_with(L, tp, NULL), NULL);
  ck_assert(luaL_dostring(L, "error()"));
  run_chunk(L, "\nreturn");
  ck_assert(moonscope_tracepoint_end_block(L));
  run_chunk(L, "return");
  assert_logged(&seen, "line 1, line 2, ");
}

static bool reenter(lua_State *stage, moonscope_event *event, void *data) {
  log_event(stage, event, data);
  if (moonscope_event_line(event) != 1) return false;
  run_chunk(stage, "\nreturn");
  push_chunk(stage, "\n\nreturn ... + 1");
  lua_pushinteger(stage, 41);
  moonscope_call_with_reentry(stage, 1, 1);
  ck_assert(lua_gettop(stage) == 1 && lua_tointeger(stage, 1) == 42);
  return log_event(stage, moonscope_current_event(stage), data);
}

START_TEST(events_fire_in_a_callback_only_with_reentry) {
  trace(L, MOONSCOPE_EVENT_LINE, reenter, &seen);
  run_chunk(L, "return");
  assert_logged(&seen, "line 1, line 3, line 1, ");
}

static bool refuse(lua_State *stage, moonscope_event *event, void *data) {
  ck_assert_int_eq(lua_gettop(stage), 0);
  log_event(stage, event, data);
  return luaL_error(stage, "refused");
}

START_TEST(a_callback_may_raise_an_error) {
  trace(L, MOONSCOPE_EVENT_LINE, refuse, &seen);
  for (int round = 0; round < 300; round++) {
    ck_assert(luaL_dostring(L, "return"));
    ck_assert_str_eq(lua_tostring(L, -1), "refused");
    lua_pop(L, 1);
    assert_logged(&seen, "line 1, ");
  }
}

START_TEST(compare_pops_its_arguments_and_counts_the_events_of_one_call) {
  moonscope_tracepoint *tp = moonscope_tracepoint_new(L, MOONSCOPE_EVENT_CALL, log_event, &seen);
  push_chunk(L, "local function f() end for _ = 1, ... do f() end");
  lua_pushinteger(L, 4);
  moonscope_comparison result;
  moonscope_compare(L, tp, 1, &result);
  ck_assert(result.events == 5 && lua_gettop(L) == 1 && !moonscope_is_instrumented(L));
}

void ms_add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, set_up, tear_down);
  tcase_add_test(tests, each_event_has_a_name);
  tcase_add_test(tests, a_callback_reads_each_field);
  tcase_add_test(tests, returning_true_silences_a_place);
  tcase_add_test(tests, a_lua_callback_gets_its_argument_and_may_silence_itself);
  tcase_add_test(tests, filters_apply_and_bad_ones_change_nothing);
  tcase_add_test(tests, a_block_ends_with_the_function_that_began_it);
  tcase_add_test(tests, a_block_outside_any_function_survives_errors);
  tcase_add_test(tests, events_fire_in_a_callback_only_with_reentry);
  tcase_add_test(tests, a_callback_may_raise_an_error);
  tcase_add_test(tests, compare_pops_its_arguments_and_counts_the_events_of_one_call);
}
