// The counters as a C host sees them.
#include <errno.h>
#include <lauxlib.h>
#include <lualib.h>
#include <moonscope.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/check_main.h"

// VARARGPREP, four LOADI, FORPREP and RETURN, and 100 times ADD and FORLOOP.
#define SUM "local sum = 0 for i = 1, 100 do sum = sum + i end"
enum { SUM_INSTRUCTIONS = 207, SUM_ADDS = 100 };

static lua_State *open_state(void) {
  lua_State *L = luaL_newstate();
  ck_assert_ptr_nonnull(L);
  luaL_openlibs(L);
  return L;
}

static void run(lua_State *L, const char *code) {
  ck_assert_msg(luaL_dostring(L, code) == LUA_OK, "%s", lua_tostring(L, -1));
}

static uint64_t total_of(moonscope_usage *usage) {
  ck_assert_ptr_nonnull(usage);
  uint64_t total = moonscope_usage_instructions(usage);
  moonscope_usage_free(usage);
  return total;
}

START_TEST(rows_outlive_their_state) {
  lua_State *L = open_state();
  moonscope_counters_start(L, MOONSCOPE_ALL_COUNTERS);
  run(L, SUM);
  moonscope_usage *usage = moonscope_usage_take(L);
  lua_close(L);

  moonscope_insn insn;
  moonscope_bigram bigram;
  moonscope_operand operand;
  moonscope_register accesses;
  moonscope_function function;
  ck_assert(moonscope_usage_insn(usage, 0, &insn) && insn.count == SUM_ADDS);
  ck_assert(moonscope_usage_bigram(usage, 0, &bigram) && bigram.count == SUM_ADDS);
  ck_assert_str_eq(bigram.first, "ADD");
  ck_assert_str_eq(bigram.second, "FORLOOP");
  ck_assert(moonscope_usage_operand(usage, 0, &operand) && operand.count == SUM_ADDS);
  ck_assert(moonscope_usage_register(usage, 0, &accesses) && accesses.index == 0);
  ck_assert_uint_eq(accesses.get, SUM_ADDS);
  ck_assert_uint_eq(accesses.set, SUM_ADDS + 1);
  ck_assert(moonscope_usage_function(usage, 0, &function) && function.calls == 1);
  ck_assert_uint_eq(function.instructions, SUM_INSTRUCTIONS);
  ck_assert(!moonscope_usage_function(usage, 1, &function));
  char *text = moonscope_usage_text(usage);
  ck_assert_ptr_nonnull(strstr(text, "207 instructions"));
  free(text);
  moonscope_usage_free(usage);
}
END_TEST

START_TEST(a_host_opens_the_module_itself) {
  lua_State *L = open_state();
  run(L, "assert(not pcall(require, 'moonscope'))");
  luaL_requiref(L, "moonscope", luaopen_moonscope, 0);
  run(L, "require('moonscope').USAGE_ANALYSIS_OPERAND_START()");
  ck_assert(moonscope_counters_running(L, MOONSCOPE_OPERAND));
  ck_assert(!moonscope_counters_running(L, MOONSCOPE_ALL_COUNTERS));
  lua_close(L);
}
END_TEST

static int begin_and_forget(lua_State *L) {
  ck_assert_int_eq(moonscope_count_begin(L), 0);
  return 0;
}

START_TEST(a_count_belongs_to_the_function_that_began_it) {
  lua_State *L = open_state();
  ck_assert(!moonscope_count_end(L) && errno == EINVAL);
  lua_pushcfunction(L, begin_and_forget);
  lua_call(L, 0, 0);
  ck_assert(!moonscope_is_instrumented(L));

  ck_assert_int_eq(moonscope_count_begin(L), 0);
  ck_assert(luaL_dostring(L, "error()") != LUA_OK); // VARARGPREP, GETTABUP, CALL
  run(L, SUM);
  ck_assert_uint_eq(total_of(moonscope_count_end(L)), 3 + SUM_INSTRUCTIONS);
  ck_assert_int_eq(moonscope_count_begin(L), 0);
  lua_close(L);
}
END_TEST

static void yield_from_hook(lua_State *L, lua_Debug *event) {
  (void)event;
  lua_yield(L, 0);
}

START_TEST(yields_from_a_hook_count_nothing_twice) {
  lua_State *L = open_state(), *co = lua_newthread(L);
  luaL_loadstring(co, SUM);
  lua_sethook(co, yield_from_hook, LUA_MASKCOUNT, 1 + _i);
  moonscope_counters_start(L, MOONSCOPE_INSN);
  int yields = 0, n_results;
  while (lua_resume(co, L, 0, &n_results) == LUA_YIELD) yields++;
  ck_assert_int_gt(yields, 20);
  moonscope_usage *usage = moonscope_usage_take(L);
  moonscope_bigram bigram;
  ck_assert(moonscope_usage_bigram(usage, 1, &bigram));
  ck_assert_str_eq(bigram.first, "FORLOOP");
  ck_assert_uint_eq(bigram.count, SUM_ADDS - 1);
  ck_assert_uint_eq(total_of(usage), SUM_INSTRUCTIONS);
  lua_close(L);
}
END_TEST

static jmp_buf after_panic;

static int jump_out(lua_State *L) {
  (void)L;
  longjmp(after_panic, 1);
}

START_TEST(sampling_goes_on_after_a_jump_out_of_a_panic) {
  lua_State *L = open_state();
  lua_atpanic(L, jump_out);
  moonscope_profile_options every_byte = {sizeof every_byte, MOONSCOPE_PROFILE_ALLOC, 0, 1};
  ck_assert_ptr_null(moonscope_profiler_start(&every_byte));
  if (setjmp(after_panic) == 0) {
    luaL_loadstring(L, "error()");
    lua_call(L, 0, 0);
  }
  moonscope_profiler_clear();
  run(L, "for _ = 1, 10 do local _ = {} end");
  moonscope_profiler_stop();
  moonscope_profile *profile = moonscope_profile_take();
  moonscope_profile_total totals;
  moonscope_profile_totals(profile, &totals);
  ck_assert_uint_ge(totals.all.objects, 10);
  moonscope_profile_free(profile);
  lua_close(L);
}
END_TEST

enum { N_THREADS = 4, RUNS = 200 };

static void *count_sums(void *total) {
  lua_State *L = luaL_newstate();
  for (int index = 0; index < RUNS; index++) {
    (index % 2 ? moonscope_counters_stop : moonscope_counters_start)(L, MOONSCOPE_INSN);
    (void)luaL_dostring(L, SUM);
  }
  moonscope_usage *usage = moonscope_usage_take(L);
  *(uint64_t *)total = moonscope_usage_instructions(usage);
  moonscope_usage_free(usage);
  lua_close(L);
  return NULL;
}

START_TEST(states_on_other_os_threads_count_apart) {
  pthread_t threads[N_THREADS];
  uint64_t totals[N_THREADS];
  for (int index = 0; index < N_THREADS; index++)
    ck_assert_int_eq(pthread_create(&threads[index], NULL, count_sums, &totals[index]), 0);
  for (int index = 0; index < N_THREADS; index++) {
    pthread_join(threads[index], NULL);
    ck_assert_uint_eq(totals[index], (uint64_t)RUNS / 2 * SUM_INSTRUCTIONS);
  }
}
END_TEST

static void *allocate_while_allowed(void *allowed, void *block, size_t old_size, size_t size) {
  if (size == 0) {
    free(block);
    return NULL;
  }
  bool grows = !block || size > old_size;
  return grows && --*(int *)allowed < 0 ? NULL : realloc(block, size);
}

static int count_through_the_module(lua_State *L) {
  luaL_requiref(L, "moonscope", luaopen_moonscope, 1);
  if (luaL_dostring(L, "return moonscope.count(function() return {} end).instructions"))
    return lua_error(L);
  return 1;
}

START_TEST(any_failed_allocation_gives_an_error_or_the_right_count) {
  int status = LUA_ERRMEM;
  for (int limit = 0; status != LUA_OK; limit++) {
    int allowed = limit;
    lua_State *L = lua_newstate(allocate_while_allowed, &allowed);
    if (!L) continue;
    lua_pushcfunction(L, count_through_the_module);
    status = lua_pcall(L, 0, 1, 0);
    if (status == LUA_OK) ck_assert_int_eq(lua_tointeger(L, -1), 2); // NEWTABLE, RETURN1
    ck_assert(!moonscope_is_instrumented(L));
    lua_close(L);
  }
}
END_TEST

void ms_add_tests(TCase *tests) {
  tcase_add_test(tests, rows_outlive_their_state);
  tcase_add_test(tests, a_host_opens_the_module_itself);
  tcase_add_test(tests, a_count_belongs_to_the_function_that_began_it);
  tcase_add_loop_test(tests, yields_from_a_hook_count_nothing_twice, 0, 4);
  tcase_add_test(tests, sampling_goes_on_after_a_jump_out_of_a_panic);
  tcase_add_test(tests, states_on_other_os_threads_count_apart);
  tcase_add_test(tests, any_failed_allocation_gives_an_error_or_the_right_count);
}
