// What only a C host can do: make coroutines, yield from hooks, and watch the collector.
#include "tests/tracepoints/fixture.h"

static int resume(lua_State *thread, lua_State *from) {
  int n_results, status = lua_resume(thread, from, 0, &n_results);
  if (status <= LUA_YIELD) lua_pop(thread, n_results);
  return status;
}

static lua_State *new_coroutine(lua_State *L, const char *text) {
  lua_State *thread = lua_newthread(L);
  push_chunk(thread, text);
  return thread;
}

START_TEST(coroutines_made_from_c_earlier_are_covered) {
  lua_State *L = open_libraries(luaL_newstate());
  lua_State *fresh = new_coroutine(L, "coroutine.yield()");
  lua_State *started = new_coroutine(L, "coroutine.yield()\nlocal _ = 1 + {}");
  ck_assert_int_eq(resume(started, NULL), LUA_YIELD);
  event_log seen = {0};
  trace(L, MOONSCOPE_DEFAULT_EVENTS, log_event, &seen);
  ck_assert_int_eq(resume(started, NULL), LUA_ERRRUN);
  assert_logged(&seen, "resume 1, line 2, error 2, coroutine_end error, catch 2, ");
  ck_assert_int_eq(resume(fresh, L), LUA_YIELD);
  assert_logged(&seen, "coroutine_begin, call, line 1, c_call, yield 1, ");
  ck_assert_int_eq(lua_resetthread(fresh), LUA_OK);
  assert_logged(&seen, "c_return close, return 1 close, coroutine_end close, ");
  push_chunk(fresh, "return");
  ck_assert_int_eq(resume(fresh, L), LUA_OK);
  assert_logged(&seen,
                "load, coroutine_begin, call, line 1, return 1 return, coroutine_end return, ");
  lua_close(L);
}

static void yield_from_hook(lua_State *L, lua_Debug *info) {
  (void)info;
  lua_yield(L, 0);
}

// Returns the number of yields.
static int run_preempted(int mask, int count, event_log *seen) {
  lua_State *L = open_libraries(luaL_newstate());
  lua_State *thread = new_coroutine(L, "local function f(...) return ... end\n"
                                       "for i in ipairs({f(1, 2)}) do\n"
                                       "  if i > 1 then f(f(i)) end\n"
                                       "end");
  lua_sethook(thread, yield_from_hook, mask, count);
  if (seen)
    trace(L,
          MOONSCOPE_EVENT_LINE | MOONSCOPE_EVENT_CALL | MOONSCOPE_EVENT_RETURN |
              MOONSCOPE_EVENT_INSTRUCTION | MOONSCOPE_EVENT_BRANCH,
          log_event, seen);
  int yields = 0, status;
  while ((status = resume(thread, L)) == LUA_YIELD) yields++;
  ck_assert_int_eq(status, LUA_OK);
  lua_close(L);
  return yields;
}

START_TEST(yields_from_a_hook_neither_lose_nor_repeat_events) {
  event_log expected = {0}, seen = {0};
  run_preempted(0, 0, &expected);
  for (int count = 0; count <= 5; count++) {
    int mask = count ? LUA_MASKCOUNT : LUA_MASKLINE, yields = run_preempted(mask, count, NULL);
    ck_assert_int_gt(yields, 0);
    ck_assert_int_eq(run_preempted(mask, count, &seen), yields);
    assert_logged(&seen, expected.text);
  }
}

static bool log_name(lua_State *L, moonscope_event *event, void *log) {
  (void)L;
  append(log, "%s ", moonscope_event_type_name(moonscope_event_type_of(event)));
  return false;
}

START_TEST(a_yield_from_a_hook_has_its_events) {
  lua_State *L = open_libraries(luaL_newstate());
  lua_State *thread = new_coroutine(L, "local a = 1\nreturn");
  lua_sethook(thread, yield_from_hook, LUA_MASKLINE, 0);
  event_log seen = {0};
  trace(L, MOONSCOPE_EVENT_YIELD | MOONSCOPE_EVENT_RESUME, log_name, &seen);
  while (resume(thread, L) == LUA_YIELD) continue;
  assert_logged(&seen, "yield resume yield resume ");
  lua_close(L);
}

// The main thread has no frames while a host loads a chunk, or has caught an error.
START_TEST(a_callback_cannot_close_or_resume_a_thread_that_the_host_is_using) {
  lua_State *L = open_libraries(luaL_newstate());
  lua_pushstring(L, _i ? "resume" : "close");
  lua_setglobal(L, "action");
  run_chunk(L,
            "ms.tracepoint('load', 'catch', function(ev) pcall(coroutine[action], ev.thread) end)"
            ":enable()");
  lua_pushinteger(L, 7);
  push_chunk(L, "error('own', 0)");
  ck_assert(lua_gettop(L) == 2 && lua_isfunction(L, 2));
  ck_assert_int_eq(lua_pcall(L, 0, 0, 0), LUA_ERRRUN);
  ck_assert(lua_gettop(L) == 2 && lua_tointeger(L, 1) == 7);
  ck_assert_pstr_eq(lua_tostring(L, 2), "own");
  lua_close(L);
}

START_TEST(closing_the_state_with_blocks_open) {
  lua_State *L = open_libraries(luaL_newstate());
  event_log seen = {0};
  moonscope_tracepoint *tp = trace(L, MOONSCOPE_ALL_EVENTS, log_event, &seen);
  run_chunk(L, "Kept = coroutine.wrap(function() ms.tracepoint(type):with(coroutine.yield) end)\n"
               "Kept()");
  push_chunk(L, "return");
  moonscope_filter filter = {sizeof filter, .target = -1, .source = "*", .thread = L};
  ck_assert_pstr_eq(moonscope_tracepoint_begin_with(L, tp, &filter), NULL);
  seen.text[0] = '\0';
  lua_close(L);
  assert_logged(&seen, "");
}

typedef struct collections {
  moonscope_tracepoint *disable;
  int begun, ended;
  size_t bytes_before, bytes_after;
} collections;

static bool note_collection(lua_State *L, moonscope_event *event, void *data) {
  collections *seen = data;
  ck_assert(!L && moonscope_event_thread(event));
  if (moonscope_event_type_of(event) == MOONSCOPE_EVENT_GC_BEGIN) {
    ck_assert_int_eq(seen->begun++, seen->ended);
    seen->bytes_before = moonscope_event_heap_bytes(event);
  } else {
    ck_assert_int_eq(++seen->ended, seen->begun);
    seen->bytes_after = moonscope_event_heap_bytes(event);
  }
  if (seen->disable) moonscope_tracepoint_disable(seen->disable);
  return false;
}

static size_t heap_bytes(lua_State *L) {
  return (size_t)lua_gc(L, LUA_GCCOUNT) * 1024 + (size_t)lua_gc(L, LUA_GCCOUNTB);
}

START_TEST(collections_begin_and_end) {
  lua_State *L = open_libraries(luaL_newstate());
  run_chunk(L, _i ? "collectgarbage 'generational'" : "collectgarbage 'incremental'");
  run_chunk(L, "Large = ('x'):rep(1e5) collectgarbage() Large = nil");
  collections seen = {0};
  moonscope_tracepoint *tp =
      trace(L, MOONSCOPE_EVENT_GC_BEGIN | MOONSCOPE_EVENT_GC_END, note_collection, &seen);
  size_t before = heap_bytes(L);
  lua_gc(L, LUA_GCCOLLECT);
  ck_assert(seen.ended == 1 && seen.bytes_before == before && seen.bytes_after == heap_bytes(L));
  run_chunk(L, "for _ = 1, 1e4 do setmetatable({}, {__gc = function() return {} end}) end");
  ck_assert(seen.ended > 3 && seen.ended == seen.begun);
  int ended = seen.ended;
  seen.disable = tp;
  for (int round = 0; round < 3; round++) lua_gc(L, LUA_GCCOLLECT);
  ck_assert(seen.begun == ended + 1 && seen.ended == ended && !moonscope_is_instrumented(L));
  lua_close(L);
}

void ms_add_tests(TCase *tests) {
  tcase_add_test(tests, coroutines_made_from_c_earlier_are_covered);
  tcase_add_test(tests, yields_from_a_hook_neither_lose_nor_repeat_events);
  tcase_add_test(tests, a_yield_from_a_hook_has_its_events);
  tcase_add_loop_test(tests, a_callback_cannot_close_or_resume_a_thread_that_the_host_is_using, 0,
                      2);
  tcase_add_test(tests, closing_the_state_with_blocks_open);
  tcase_add_loop_test(tests, collections_begin_and_end, 0, 2);
}
