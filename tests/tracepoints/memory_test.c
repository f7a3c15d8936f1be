// Lua's allocator fails at each allocation in turn.
#include <stdlib.h>

#include "tests/tracepoints/fixture.h"

// Lua collects and tries once more, so it takes two failures in a row to make an error.
typedef struct budget {
  long successes, failures;
} budget;

static void *allocate(void *data, void *block, size_t old_size, size_t size) {
  budget *left = data;
  if (size == 0) {
    free(block);
    return NULL;
  }
  bool grows = !block || size > old_size;
  if (grows && left->successes-- <= 0 && left->failures-- > 0) return NULL;
  return realloc(block, size);
}

static bool count_open_calls(lua_State *L, moonscope_event *event, void *data) {
  (void)L;
  *(int *)data += moonscope_event_reason(event) ? -1 : 1;
  return false;
}

// The third allocates in the traced thread, and so raises its errors there.
static const char *const callbacks[] = {
    "function() end",
    "function(ev) Seen = {ev.name, ev.error, ev:locals(), ev:results()} end",
    "function(ev) Seen = debug.getinfo(ev.thread, 0, 'L') end",
    "function(ev) if ev.event == 'load' then ev:allow_reentry(function() return {} end) end end",
};

// It closes every coroutine that it starts, so no call may stay open.
static const char subject[] =
    "local closer = setmetatable({}, {__close = function() return {} end})\n"
    "local function deep(n, ...) local _ <close> = closer return n > 0 and {deep(n - 1, {})} end\n"
    "Thread = coroutine.create(function() pcall(deep, 1) coroutine.yield({}) error({}) end)\n"
    "Tp:with({source = '*'}, function()\n"
    "  coroutine.resume(Thread) deep(3) coroutine.resume(Thread) load 'return'\n"
    "end)";

// Returns whether an allocation failed.
static bool run_with_budget(const char *callback, budget allowed) {
  budget left = {0};
  lua_State *L = open_libraries(lua_newstate(allocate, &left));
  run_chunk(L, lua_pushfstring(L, "Tp = ms.tracepoint(%s)", callback));
  push_chunk(L, subject);
  int open_calls = 0;
  moonscope_tracepoint *auditor = trace(L,
                                        MOONSCOPE_EVENT_CALL | MOONSCOPE_EVENT_RETURN |
                                            MOONSCOPE_EVENT_C_CALL | MOONSCOPE_EVENT_C_RETURN,
                                        count_open_calls, &open_calls);
  left = allowed;
  int status = lua_pcall(L, 0, 0, 0);
  bool failed = left.successes < 0;
  left = (budget){0};
  ck_assert_msg(status == LUA_OK || status == LUA_ERRMEM, "after %ld: %s", allowed.successes,
                lua_tostring(L, -1));
  run_chunk(L, "if Thread then coroutine.close(Thread) end");
  ck_assert_msg(open_calls == 0, "after %ld: %d calls open", allowed.successes, open_calls);
  moonscope_tracepoint_disable(auditor);
  ck_assert(!moonscope_is_instrumented(L) && !moonscope_current_event(L));
  run_chunk(L, "local fired ms.tracepoint('line', function() fired = true end):with(load '')\n"
               "assert(fired, 'events are still muted')");
  lua_close(L);
  return failed;
}

START_TEST(calls_balance_and_nothing_sticks) {
  long successes = 0;
  while (run_with_budget(callbacks[_i], (budget){successes, 2})) {
    run_with_budget(callbacks[_i], (budget){successes, 1000000});
    successes += 1 + successes / 100;
  }
  ck_assert_int_gt(successes, 20);
}

static bool log_error(lua_State *L, moonscope_event *event, void *data) {
  moonscope_event_push_error(L, event);
  if (!lua_isnil(L, -1)) append(data, "%s: ", lua_tostring(L, -1));
  return log_event(L, event, data);
}

START_TEST(a_memory_error_has_its_events) {
  budget left = {0};
  lua_State *L = open_libraries(lua_newstate(allocate, &left));
  push_chunk(L, "local a = 1\nreturn a .. 2");
  event_log seen = {0};
  trace(L, MOONSCOPE_DEFAULT_EVENTS, log_error, &seen);
  left.failures = 2;
  ck_assert_int_eq(lua_pcall(L, 0, 0, 0), LUA_ERRMEM);
  assert_logged(&seen, "call, line 1, line 2, not enough memory: error 2, return 2 error, "
                       "not enough memory: catch, ");
  lua_close(L);
}

typedef struct switched {
  moonscope_tracepoint *lines;
  bool is_off;
} switched;

static bool switch_lines_off(lua_State *L, moonscope_event *event, void *data) {
  (void)L;
  (void)event;
  switched *tracer = data;
  moonscope_tracepoint_disable(tracer->lines);
  tracer->is_off = true;
  return false;
}

static bool expect_lines_on(lua_State *L, moonscope_event *event, void *data) {
  (void)L;
  (void)event;
  ck_assert(!((switched *)data)->is_off);
  return false;
}

// Each opcode that allocates ends a line.
static const char allocating_opcodes[] = "local t = {}\n"
                                         "t = {...}\n"
                                         "local function f() return t end\n"
                                         "local s = #t .. 'x'\n"
                                         "t[s] = f\n"
                                         "return t['3x']()[3]";

START_TEST(an_emergency_collection_may_switch_a_tracepoint_off) {
  long successes = 0;
  for (bool collected = true; collected; successes++) {
    budget left = {0};
    lua_State *L = open_libraries(lua_newstate(allocate, &left));
    push_chunk(L, allocating_opcodes);
    for (int argument = 1; argument <= 3; argument++) lua_pushinteger(L, argument);
    lua_gc(L, LUA_GCSTOP);
    switched tracer = {0};
    tracer.lines = trace(L, MOONSCOPE_EVENT_LINE, expect_lines_on, &tracer);
    trace(L, MOONSCOPE_EVENT_GC_BEGIN, switch_lines_off, &tracer);
    left = (budget){successes, 1};
    ck_assert_int_eq(lua_pcall(L, 3, 1, 0), LUA_OK);
    ck_assert_int_eq(lua_tointeger(L, -1), 3);
    collected = tracer.is_off;
    ck_assert_int_eq(collected, left.successes < 0);
    left = (budget){0};
    lua_close(L);
  }
  ck_assert_int_gt(successes, 6);
}

static int refuse_next(lua_State *L) {
  *(budget *)lua_touserdata(L, lua_upvalueindex(1)) = (budget){0, 2};
  return 0;
}

static lua_State *open_with_refusal(budget *left) {
  lua_State *L = open_libraries(lua_newstate(allocate, left));
  lua_pushlightuserdata(L, left);
  lua_pushcclosure(L, refuse_next, 1);
  lua_setglobal(L, "refuse_next");
  return L;
}

// Lua makes the refusal's text in the dead coroutine, and passes that error to the main thread.
START_TEST(an_error_in_a_third_thread_is_the_callbacks) {
  budget left = {0};
  lua_State *L = open_with_refusal(&left);
  lua_pushboolean(L, _i);
  lua_setglobal(L, "Reenters");
  run_chunk(L, "local dead, calls = coroutine.create(type), 0 coroutine.resume(dead, 0)\n"
               "local function fail() refuse_next() coroutine.resume(dead) end\n"
               "local function f() end\n"
               "local tp = ms.tracepoint('call', function(ev)\n"
               "  if ev.func ~= f then return end\n"
               "  calls = calls + 1\n"
               "  if calls > 1 then return end\n"
               "  if Reenters then ev:allow_reentry(fail) else fail() end\n"
               "end)\n"
               "local co = coroutine.create(function() tp:with(f) end)\n"
               "local ok, failure = coroutine.resume(co)\n"
               "assert(not ok and failure == 'not enough memory')\n"
               "tp:with(f) collectgarbage()\n"
               "assert(calls == 2 and ms.count(f).instructions == 1)");
  lua_close(L);
}

START_TEST(a_failed_callbacks_coroutine_is_on_no_later_stack) {
  budget left = {0};
  lua_State *L = open_with_refusal(&left);
  run_chunk(L, "local dead = coroutine.create(type) coroutine.resume(dead, 0)\n"
               "local closer = setmetatable({}, {__close = function()\n"
               "  collectgarbage()\n"
               "  Kept = {} for i = 1, 1000 do Kept[i] = ('x'):rep(100 + i % 150) end\n"
               "end})\n"
               "local tp = ms.tracepoint('call', function()\n"
               "  local _ <close> = closer\n"
               "  coroutine.wrap(function() refuse_next() coroutine.resume(dead) end)()\n"
               "end)\n"
               "ms.profiler.start {mode = 'alloc', interval = 64}\n"
               "assert(not pcall(tp.with, tp, function() end) and #Kept == 1000)\n"
               "ms.profiler.stop() ms.profiler.clear()");
  lua_close(L);
}

void ms_add_tests(TCase *tests) {
  tcase_add_test(tests, a_failed_callbacks_coroutine_is_on_no_later_stack);
  tcase_add_loop_test(tests, an_error_in_a_third_thread_is_the_callbacks, 0, 2);
  tcase_add_test(tests, an_emergency_collection_may_switch_a_tracepoint_off);
  tcase_add_loop_test(tests, calls_balance_and_nothing_sticks, 0,
                      sizeof callbacks / sizeof *callbacks);
  tcase_add_test(tests, a_memory_error_has_its_events);
}
