// The profiler as a C host sees it.
#include <stdlib.h>
#include <string.h>

#include "tests/profiler/fixture.h"

START_TEST(bad_options_are_refused_and_change_nothing) {
  enum { SIZE = sizeof(moonscope_profile_options) };
  static const struct {
    moonscope_profile_options options;
    const char *refusal;
  } cases[] = {
      {{0}, "the options' size field is not set"},
      {{SIZE, .mode = (moonscope_profile_mode)N_MODES}, "the mode must be cpu, wall or alloc"},
      {{SIZE, .hz = 10001}, "hz must be 1 to 10000"},
      {{SIZE, .interval = 1}, "only alloc mode takes an interval"},
      {{SIZE, MOONSCOPE_PROFILE_ALLOC, .hz = 1}, "alloc mode takes an interval, not hz"},
      {{SIZE, MOONSCOPE_PROFILE_ALLOC, .interval = (1 << 30) + 1},
       "the interval must be 1 to 1073741824 bytes"},
  };
  start_profiler(MOONSCOPE_PROFILE_WALL);
  for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
    ck_assert_pstr_eq(moonscope_profiler_start(&cases[index].options), cases[index].refusal);
    ck_assert(moonscope_profiler_running() && profile_totals().mode == MOONSCOPE_PROFILE_WALL);
  }
}

typedef struct ledger {
  size_t grown, objects, in_use;
} ledger;

// For a new block, Lua passes the type of object in place of the old size.
static void *allocate_and_count(void *data, void *block, size_t old_size, size_t new_size) {
  ledger *counts = data;
  if (!block) counts->objects += old_size != 0 && new_size > 0;
  if (!block) old_size = 0;
  if (new_size > old_size) counts->grown += new_size - old_size;
  counts->in_use += new_size - old_size;
  if (new_size > 0) return realloc(block, new_size);
  free(block);
  return NULL;
}

START_TEST(alloc_mode_agrees_with_the_allocator) {
  static const struct {
    unsigned interval;
    int rounds;
    double tolerance; // Six standard deviations or more.
  } cases[] = {{1, 1000, 0.001}, {1024, 20000, 0.08}, {0, 100000, 0.3}};
  ledger counts = {0};
  lua_State *L = open_libraries(moonscope_new_state(allocate_and_count, &counts));
  push_chunk(L, "local list = {}\n"
                "for i = 1, ... do\n"
                "  list[i % 500] = { i, ('x'):rep(50 + i % 900), function() return i end }\n"
                "end");
  lua_pushinteger(L, cases[_i].rounds);
  moonscope_profile_options options = {sizeof options, MOONSCOPE_PROFILE_ALLOC, 0,
                                       cases[_i].interval};
  ck_assert_pstr_eq(moonscope_profiler_start(&options), NULL);
  ledger before = counts;
  lua_call(L, 1, 0);
  moonscope_weight all = profile_totals().all;
  double bytes = (double)(counts.grown - before.grown);
  double objects = (double)(counts.objects - before.objects);
  ck_assert_double_eq_tol((double)all.amount / bytes, 1, cases[_i].tolerance);
  ck_assert_double_eq_tol((double)all.objects / objects, 1, 1.5 * cases[_i].tolerance);
  lua_close(L);
}

START_TEST(sampling_takes_nothing_from_the_lua_heap) {
  ledger counts = {0};
  lua_State *L = open_libraries(moonscope_new_state(allocate_and_count, &counts));
  push_chunk(L, "for i = 1, 10000 do math.abs(i) end");
  lua_gc(L, LUA_GCSTOP);
  lua_pushvalue(L, -1);
  lua_call(L, 0, 0);
  size_t before = counts.grown;
  start_profiler(_i);
  while (weight_under("math.abs").samples == 0) {
    lua_pushvalue(L, -1);
    lua_call(L, 0, 0);
  }
  ck_assert_uint_eq(counts.grown, before);
  lua_close(L);
}

START_TEST(memory_is_what_lua_counts) {
  lua_State *L = new_state();
  moonscope_memory memory;
  moonscope_memory_of(L, &memory);
  ck_assert_uint_eq(memory.heap, (size_t)lua_gc(L, LUA_GCCOUNT) * 1024 + lua_gc(L, LUA_GCCOUNTB));
  ck_assert(!memory.has_jemalloc);
  lua_close(L);
}

// Adds up the stacks whose one label has this value.
static uint64_t amount_labelled(const char *wanted) {
  moonscope_profile *profile = moonscope_profile_take();
  ck_assert_ptr_nonnull(profile);
  uint64_t amount = 0;
  moonscope_stack stack;
  const char *key, *value;
  for (size_t index = 0; moonscope_profile_stack(profile, index, &stack); index++)
    if (moonscope_profile_label(profile, &stack, 0, &key, &value) && strcmp(value, wanted) == 0)
      amount += stack.weight.amount;
  moonscope_profile_free(profile);
  return amount;
}

enum { BLOCK = 1 << 20 };

static void allocate_blocks(lua_State *L, size_t count) {
  lua_newuserdatauv(L, count * BLOCK, 0);
}

static int work_in_phases(lua_State *L) {
  allocate_blocks(L, 1);
  ck_assert_int_eq(moonscope_label_begin(L, "phase", "parse"), 0);
  allocate_blocks(L, 2);
  ck_assert(moonscope_label_end(L) && !moonscope_label_end(L));
  allocate_blocks(L, 4);
  ck_assert_int_eq(moonscope_label_begin(L, "phase", "render"), 0);
  allocate_blocks(L, 8);
  return 0;
}

START_TEST(labels_divide_the_work_of_one_c_function) {
  lua_State *L = new_state();
  lua_gc(L, LUA_GCSTOP);
  start_profiler(MOONSCOPE_PROFILE_ALLOC);
  lua_register(L, "work_in_phases", work_in_phases);
  run_chunk(L, "work_in_phases() local _ = ('x'):rep(1 << 20)");
  ck_assert_uint_eq(amount_labelled("parse") / BLOCK, 2);
  ck_assert_uint_eq(amount_labelled("render") / BLOCK, 8);
  ck_assert_uint_eq(weight_under("work_in_phases").amount / BLOCK, 15);
  lua_close(L);
}

START_TEST(a_host_can_label_its_calls_from_outside_lua) {
  lua_State *L = new_state();
  start_profiler(_i);
  ck_assert_int_eq(moonscope_label_begin(L, "request", "first"), 0);
  work_until_sampled(L, "inside");
  ck_assert(moonscope_label_end(L));
  uint64_t amount = amount_labelled("first");
  ck_assert_uint_ge(amount, weight_under("inside").amount);
  work_until_sampled(L, "outside");
  ck_assert_uint_eq(amount_labelled("first"), amount);
  lua_close(L);
}

static int allocate_a_block(lua_State *L) {
  allocate_blocks(L, 1);
  return 0;
}

static void allocate_under_label(lua_State *L, const char *value) {
  ck_assert_int_eq(moonscope_label_begin(L, "key", value), 0);
  lua_pushcfunction(L, allocate_a_block);
  lua_call(L, 0, 0);
  ck_assert(moonscope_label_end(L));
}

START_TEST(past_256_mib_only_new_stacks_are_dropped) {
  static char value[BLOCK];
  memset(value, 'x', sizeof value - 1);
  lua_State *L = new_state();
  lua_gc(L, LUA_GCSTOP);
  start_profiler(MOONSCOPE_PROFILE_ALLOC);
  for (int round = 0; round < 300; round++) {
    value[round % 270] = 'y';
    allocate_under_label(L, value);
    value[round % 270] = 'x';
  }
  moonscope_profile_total totals = profile_totals();
  ck_assert_uint_eq(totals.all.amount / BLOCK, 300);
  ck_assert_uint_eq(totals.dropped.amount / BLOCK, 270 - 255); // The 256th has no room.
  lua_close(L);
}

static int call_other_state(lua_State *L) {
  work_until_sampled(lua_touserdata(L, lua_upvalueindex(1)), "inner");
  return 0;
}

START_TEST(a_state_run_from_another_sits_on_top_of_it) {
  lua_State *L = new_state(), *other = new_state();
  lua_pushlightuserdata(L, other);
  lua_pushcclosure(L, call_other_state, 1);
  lua_setglobal(L, "call_other_state");
  start_profiler(_i);
  run_chunk(L, "local function outer() call_other_state() end outer()");
  ck_assert_uint_ge(weight_under("outer").amount, weight_under("inner").amount);
  lua_close(other);
  work_until_sampled(L, "afterwards");
  lua_close(L);
}

START_TEST(time_outside_lua_is_left_out) {
  lua_State *L = new_state();
  start_profiler(_i);
  spin(0.02);
  lua_newuserdatauv(L, BLOCK, 0);
  ck_assert_uint_eq(profile_totals().all.samples, 0);
  lua_close(L);
}

START_TEST(finalizers_are_sampled_while_the_state_closes) {
  start_profiler(_i);
  while (weight_under("finalize").samples == 0) {
    lua_State *L = new_state();
    run_chunk(L, "local function finalize() spin(0.005) end\n"
                 "kept = setmetatable({}, { __gc = finalize })");
    lua_close(L);
  }
  spin(0.01);
  ck_assert_uint_gt(weight_under("spin").samples, 0);
}

void ms_add_tests(TCase *tests) {
  tcase_add_test(tests, bad_options_are_refused_and_change_nothing);
  tcase_add_loop_test(tests, alloc_mode_agrees_with_the_allocator, 0, 3);
  tcase_add_loop_test(tests, sampling_takes_nothing_from_the_lua_heap, 0, MOONSCOPE_PROFILE_ALLOC);
  tcase_add_test(tests, memory_is_what_lua_counts);
  tcase_add_test(tests, labels_divide_the_work_of_one_c_function);
  tcase_add_test(tests, past_256_mib_only_new_stacks_are_dropped);
  tcase_add_loop_test(tests, a_host_can_label_its_calls_from_outside_lua, 0, N_MODES);
  tcase_add_loop_test(tests, a_state_run_from_another_sits_on_top_of_it, 0, N_MODES);
  tcase_add_loop_test(tests, time_outside_lua_is_left_out, 0, N_MODES);
  tcase_add_loop_test(tests, finalizers_are_sampled_while_the_state_closes, 0, N_MODES);
}
