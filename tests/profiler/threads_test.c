// Every OS thread is sampled with no registration, and any of them may switch the profiler.
#include <semaphore.h>
#include <stdatomic.h>
#include <unistd.h>

#include "tests/profiler/fixture.h"

static sem_t has_arrived, may_go;
static atomic_bool is_done;

static int wait_in_c(lua_State *L) {
  (void)L;
  sem_post(&has_arrived);
  while (sem_wait(&may_go) != 0) continue;
  return 0;
}

static void *wait_in_lua(void *L) {
  lua_register(L, "wait_in_c", wait_in_c);
  run_chunk(L, "wait_in_c()");
  return NULL;
}

// Returns when the new thread is inside a C function, where it stays until may_go is posted.
static pthread_t start_waiting_thread(void *(*run)(void *), void *data) {
  sem_init(&has_arrived, false, 0);
  sem_init(&may_go, false, 0);
  pthread_t thread = start_thread(run, data);
  ck_assert_int_eq(sem_wait(&has_arrived), 0);
  return thread;
}

static void *work_in_own_state(void *name) {
  lua_State *L = new_state();
  work_until_sampled(L, name);
  lua_close(L);
  return NULL;
}

static void *wait_then_work(void *L) {
  wait_in_lua(L);
  work_until_sampled(L, "older");
  return NULL;
}

START_TEST(older_and_newer_threads_are_sampled_and_outlived) {
  static char *const names[] = {"older", "first", "second", "third"};
  lua_State *L = new_state();
  pthread_t threads[4] = {start_waiting_thread(wait_then_work, L)};
  start_profiler(_i);
  sem_post(&may_go);
  for (int index = 1; index < 4; index++)
    threads[index] = start_thread(work_in_own_state, names[index]);
  for (int index = 0; index < 4; index++) join_thread(threads[index]);
  work_until_sampled(L, "moved_to_another_thread");
  lua_close(L);
  moonscope_profiler_stop();
  for (int index = 0; index < 4; index++) ck_assert_uint_gt(weight_under(names[index]).samples, 0);
}

static int is_finished(lua_State *L) {
  lua_pushboolean(L, is_done);
  return 1;
}

static void *loop_in_one_call(void *L) {
  lua_register(L, "wait_in_c", wait_in_c);
  lua_register(L, "is_finished", is_finished);
  run_chunk(L, "local function serve() wait_in_c() repeat spin(0) until is_finished() end serve()");
  return NULL;
}

START_TEST(a_thread_that_never_leaves_lua_is_sampled) {
  lua_State *L = new_state();
  pthread_t thread = start_waiting_thread(loop_in_one_call, L);
  sem_post(&may_go);
  start_profiler(_i);
  while (weight_under("spin").samples == 0) usleep(1000);
  is_done = true;
  join_thread(thread);
  lua_close(L);
}

// In the second run, another mode is started before the function returns.
START_TEST(time_inside_a_c_function_is_unplaced_until_it_returns) {
  lua_State *L = new_state();
  pthread_t thread = start_waiting_thread(wait_in_lua, L);
  start_profiler(MOONSCOPE_PROFILE_WALL);
  while (profile_totals().unplaced.samples < 3) usleep(1000);
  moonscope_profiler_stop();
  moonscope_profile_total waiting = profile_totals();
  ck_assert_uint_eq(waiting.all.amount, waiting.unplaced.amount);
  if (_i) start_profiler(MOONSCOPE_PROFILE_ALLOC);
  sem_post(&may_go);
  join_thread(thread);
  if (_i) ck_assert_uint_eq(profile_totals().all.amount, 0);
  if (_i) start_profiler(MOONSCOPE_PROFILE_WALL);
  ck_assert_uint_eq(profile_totals().unplaced.amount, 0);
  ck_assert_uint_eq(weight_under("wait_in_c").amount, waiting.unplaced.amount);
  lua_close(L);
}

static int end_thread(lua_State *L) {
  (void)L;
  pthread_exit(NULL);
}

static void *end_inside_lua(void *L) {
  work_until_sampled(L, "before_the_end");
  lua_register(L, "end_thread", end_thread);
  run_chunk(L, "end_thread()");
  return NULL;
}

START_TEST(a_thread_may_end_inside_lua) {
  static lua_State *volatile abandoned;
  abandoned = new_state();
  start_profiler(_i);
  join_thread(start_thread(end_inside_lua, abandoned));
  work_in_own_state("afterwards");
  ck_assert_uint_gt(weight_under("before_the_end").samples, 0);
}

static void *live_briefly(void *unused) {
  lua_State *L = new_state();
  run_chunk(L, "kept = setmetatable({}, { __gc = function() spin(0.0002) end })\n"
               "ms.label('k', 'v', coroutine.wrap(spin), 0.0002)");
  lua_close(L);
  return unused;
}

static void *start_short_threads(void *unused) {
  for (int round = 0; round < 100; round++) join_thread(start_thread(live_briefly, NULL));
  return unused;
}

static void *use_every_switch(void *unused) {
  for (int turn = 0; !is_done; turn++) {
    start_profiler(turn % N_MODES);
    usleep(300);
    moonscope_profile_total totals = profile_totals();
    // A nanosecond taken for a byte would be far more than a sample can stand for here.
    if (totals.mode == MOONSCOPE_PROFILE_ALLOC)
      ck_assert_uint_le(totals.all.amount, (totals.all.samples + 2) * 50000);
    if (turn % 5 == 0) moonscope_profiler_stop();
    if (turn % 7 == 0) moonscope_profiler_clear();
  }
  return unused;
}

START_TEST(threads_and_states_come_and_go_while_others_switch) {
  pthread_t switchers[] = {start_thread(use_every_switch, NULL),
                           start_thread(use_every_switch, NULL)};
  pthread_t starter = start_thread(start_short_threads, NULL);
  start_short_threads(NULL);
  join_thread(starter);
  is_done = true;
  join_thread(switchers[0]);
  join_thread(switchers[1]);
  start_profiler(MOONSCOPE_PROFILE_CPU);
  work_in_own_state("afterwards");
}

void ms_add_tests(TCase *tests) {
  tcase_add_loop_test(tests, older_and_newer_threads_are_sampled_and_outlived, 0, N_MODES);
  tcase_add_loop_test(tests, a_thread_that_never_leaves_lua_is_sampled, 0, N_MODES);
  tcase_add_loop_test(tests, time_inside_a_c_function_is_unplaced_until_it_returns, 0, 2);
  tcase_add_loop_test(tests, a_thread_may_end_inside_lua, 0, N_MODES);
  tcase_add_test(tests, threads_and_states_come_and_go_while_others_switch);
}
