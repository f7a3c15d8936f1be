// Each allocation fails in turn, under each instrument. allocation.lua judges the figures. Lua's
// allocations are many, so only a share of them fail unless EVERY_ALLOCATION is set.
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "recording/merge.h"
#include "recording/summary.h"
#include "tests/faults/failing_heap.h"
#include "tests/tracepoints/fixture.h"

enum { LEAF_LINE = 5 };

static const char *const instruments[] = {"counters",   "count",  "coverage",
                                          "tracepoint", "filter", "profiler",
                                          "timeline",   "keep",   "save"};

static struct {
  budget *whose, allowed;
  bool has_failed;
  char path[32];
  char expected[4096];
} trial;

// Calls two functions while allocations fail, and returns what pcall would: two values for the
// first, and three for the second.
static int attempt(lua_State *L) {
  *trial.whose = trial.allowed;
  for (int index = 1; index <= 2; index++) {
    int first = lua_gettop(L) + 1;
    lua_pushvalue(L, index);
    lua_pushboolean(L, lua_pcall(L, 0, LUA_MULTRET, 0) == LUA_OK);
    lua_insert(L, first);
    lua_settop(L, first + index);
  }
  trial.has_failed = trial.whose->successes < 0;
  *trial.whose = (budget){0};
  return 5;
}

// Gives the calls of `leaf` and the total of instructions, as the command would read them.
static int read_saved(lua_State *L) {
  budget left = own_budget; // libcheck allocates too.
  own_budget = (budget){0};
  ms_merge merge = {0};
  ck_assert_int_eq(ms_merge_add_file(&merge, lua_tostring(L, 1)), 0);
  const Ms__Recording *recording = ms_merge_result(&merge);
  bool is_incomplete = recording->is_incomplete;
  ms_summary *summary = ms_summarize(recording);
  ck_assert_ptr_nonnull(summary);
  uint64_t calls = 0;
  for (size_t index = 0; index < summary->n_functions; index++)
    if (summary->functions[index].line == LEAF_LINE) calls += summary->functions[index].calls;
  lua_pushinteger(L, (lua_Integer)calls);
  lua_pushinteger(L, (lua_Integer)summary->instructions);
  ms_summary_free(summary);
  ms_merge_free(&merge);
  own_budget = left;
  return is_incomplete ? luaL_error(L, "the recording says that memory ran out") : 2;
}

// Returns whether an allocation failed.
static bool run_trial(const char *instrument, budget *whose, budget allowed) {
  trial.whose = whose;
  trial.allowed = allowed;
  lua_State *L = open_libraries(moonscope_new_state(allocate_for_lua, NULL));
  lua_register(L, "attempt", attempt);
  lua_register(L, "read_saved", read_saved);
  ck_assert_int_eq(luaL_loadfile(L, "faults/allocation.lua"), LUA_OK);
  ck_assert_int_eq(luaL_dostring(L, "return (dofile 'faults/instruments.lua')"), LUA_OK);
  lua_pushstring(L, instrument);
  lua_pushstring(L, trial.path);
  lua_pushstring(L, allowed.failures > 0 ? trial.expected : NULL);
  if (lua_pcall(L, 4, 1, 0) != LUA_OK)
    ck_abort_msg("%s, with %ld failures after %ld: %.900s", instrument, allowed.failures,
                 allowed.successes, lua_tostring(L, -1));
  if (allowed.failures == 0)
    snprintf(trial.expected, sizeof trial.expected, "%s", lua_tostring(L, -1));
  lua_close(L);
  moonscope_profiler_stop();
  moonscope_profiler_clear();
  return trial.has_failed;
}

static void fail_in_turn(const char *instrument, budget *whose, long failures, long step) {
  run_trial(instrument, whose, (budget){0});
  size_t lasting = live_blocks(); // What the process keeps for its threads.
  long successes = failures % step;
  for (; run_trial(instrument, whose, (budget){successes, failures}); successes += step)
    ck_assert_msg(live_blocks() == lasting, "%s leaks after %ld", instrument, successes);
  ck_assert_int_gt(successes, 20);
}

static long step_of(long quick_step) {
  return getenv("EVERY_ALLOCATION") ? 1 : quick_step;
}

START_TEST(our_allocations_fail) {
  fail_in_turn(instruments[_i], &own_budget, 1, 1);
  fail_in_turn(instruments[_i], &own_budget, LONG_MAX, step_of(11));
}

// One failure makes Lua collect on the spot, and two make an error.
START_TEST(luas_allocations_fail) {
  long step = step_of(67);
  fail_in_turn(instruments[_i], &lua_budget, 1, step);
  fail_in_turn(instruments[_i], &lua_budget, 2, step);
  fail_in_turn(instruments[_i], &lua_budget, LONG_MAX, step);
}

static int open_everything(lua_State *L) {
  luaL_openlibs(L);
  return luaopen_moonscope(L);
}

START_TEST(a_state_opens_or_is_refused) {
  budget *whose = _i ? &lua_budget : &own_budget;
  lua_close(open_libraries(moonscope_new_state(allocate_for_lua, NULL)));
  size_t lasting = live_blocks();
  long refusals = 0;
  for (long successes = 0; whose->successes < 0 || successes == 0; successes++) {
    *whose = (budget){successes, LONG_MAX};
    lua_State *L = moonscope_new_state(allocate_for_lua, NULL);
    if (L) lua_pushcfunction(L, open_everything);
    refusals += !L || lua_pcall(L, 0, 0, 0) != LUA_OK;
    if (L) lua_close(L);
    whose->failures = 0;
    if (live_blocks() != lasting) ck_abort_msg("a leak after %ld", successes);
  }
  ck_assert_int_gt(refusals, 0);
}

START_TEST(a_timeline_that_cannot_change_carries_on) {
  budget *whose = _i ? &lua_budget : &own_budget;
  long refusals = 0;
  for (bool was_refused = true; was_refused; refusals += was_refused) {
    lua_State *L = open_libraries(moonscope_new_state(allocate_for_lua, NULL));
    run_chunk(L, "ms.timeline.start { capacity = 256 } Span = ms.span 'open'");
    push_chunk(L, "return ms.timeline.start, { calls = true, keep = '1s', capacity = 512 }");
    lua_call(L, 0, 2);
    *whose = (budget){refusals, LONG_MAX};
    was_refused = lua_pcall(L, 1, 0, 0) != LUA_OK;
    *whose = (budget){0};
    if (was_refused)
      run_chunk(L, "do local _ <close> = Span end\n"
                   "local spans = ms.timeline.snapshot().spans\n"
                   "assert(ms.timeline.running() and not ms.instrumented())\n"
                   "assert(#spans == 1 and not spans[1].unfinished)");
    lua_close(L);
  }
  ck_assert_int_gt(refusals, 0);
}

// Lua does not finalize what is made while its state closes.
START_TEST(a_usage_made_in_the_last_finalizer_is_freed) {
  lua_close(open_libraries(moonscope_new_state(allocate_for_lua, NULL)));
  size_t lasting = live_blocks();
  lua_State *L = open_libraries(moonscope_new_state(allocate_for_lua, NULL));
  run_chunk(L, "Last = setmetatable({}, { __gc = function() ms.count(function() end) end })");
  lua_close(L);
  ck_assert_uint_eq(live_blocks(), lasting);
}

static void make_path(void) {
  strcpy(trial.path, "/tmp/moonscope-test-XXXXXX");
  ck_assert_int_eq(close(mkstemp(trial.path)), 0);
}

static void remove_path(void) {
  unlink(trial.path);
}

void ms_add_tests(TCase *tests) {
  int count = sizeof instruments / sizeof *instruments;
  tcase_add_unchecked_fixture(tests, make_path, remove_path);
  tcase_add_loop_test(tests, our_allocations_fail, 0, count);
  tcase_add_loop_test(tests, luas_allocations_fail, 0, count);
  tcase_add_loop_test(tests, a_state_opens_or_is_refused, 0, 2);
  tcase_add_loop_test(tests, a_timeline_that_cannot_change_carries_on, 0, 2);
  tcase_add_test(tests, a_usage_made_in_the_last_finalizer_is_freed);
}
