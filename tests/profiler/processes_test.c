// Fork, exec and exit while the profiler runs, and a process with few rights.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/profiler/fixture.h"

enum { NOBODY = 65534 };

static void assert_succeeds(pid_t child) {
  int status;
  ck_assert_int_eq(waitpid(child, &status, 0), child);
  ck_assert_int_eq(status, 0);
}

static int fork_from_lua(lua_State *L) {
  lua_pushinteger(L, check_fork());
  return 1;
}

START_TEST(a_forked_child_starts_empty_and_is_profiled) {
  lua_State *L = new_state();
  start_profiler(_i);
  work_until_sampled(L, "before");
  lua_pushcfunction(L, fork_from_lua);
  lua_call(L, 0, 1);
  pid_t child = (pid_t)lua_tointeger(L, -1);
  work_until_sampled(L, child ? "in_parent" : "in_child");
  ck_assert(moonscope_profiler_running());
  ck_assert_int_eq(weight_under("before").samples > 0, child != 0);
  moonscope_profiler_stop();
  if (!child) _exit(EXIT_SUCCESS);
  assert_succeeds(child);
  ck_assert_uint_eq(weight_under("in_child").samples, 0);
  lua_close(L);
}

static atomic_bool is_done;

static int should_go_on(lua_State *L) {
  lua_pushboolean(L, !is_done);
  return 1;
}

// It does not allocate, since ASan's allocator is not safe across a fork.
static void *keep_busy(void *L) {
  lua_register(L, "should_go_on", should_go_on);
  run_chunk(L, "local function busy() while should_go_on() do end end busy()");
  return NULL;
}

START_TEST(fork_while_another_thread_is_sampled) {
  lua_State *L = new_state(), *other = new_state();
  start_profiler(_i);
  pthread_t thread = start_thread(keep_busy, other);
  while (weight_under("busy").samples == 0) usleep(1000);
  for (int round = 0; round < 5; round++) {
    pid_t child = check_fork();
    if (!child) {
      work_until_sampled(L, "in_child");
      _exit(weight_under("busy").samples > 0);
    }
    assert_succeeds(child);
  }
  is_done = true;
  join_thread(thread);
  lua_close(other);
  lua_close(L);
}

static int become_a_busy_shell(lua_State *L) {
  (void)L;
  return execl("/bin/sh", "sh", "-c", "i=0; while [ $i -lt 10000 ]; do i=$((i+1)); done", NULL);
}

// With SIGURG taken, a stray signal of the profiler's would end the new program.
START_TEST(exec_leaves_the_profiler_behind) {
  signal(SIGURG, SIG_IGN);
  pid_t child = check_fork();
  if (!child) {
    lua_State *L = new_state();
    start_profiler(_i);
    work_until_sampled(L, "work");
    lua_pushcfunction(L, become_a_busy_shell);
    lua_call(L, 0, 0);
    _exit(EXIT_FAILURE);
  }
  assert_succeeds(child);
}

START_TEST(a_coroutine_may_close_its_state_and_exit) {
  lua_State *L = new_state();
  start_profiler(_i);
  work_until_sampled(L, "work");
  run_chunk(L, "kept = setmetatable({}, { __gc = function() spin(0.01) end })\n"
               "coroutine.wrap(function() os.exit(7, true) end)()");
}

static void die_at_perf_event_open(void) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  struct sock_fprog program = {sizeof rules / sizeof *rules, rules};
  ck_assert_int_eq(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
  ck_assert_int_eq(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), 0);
}

START_TEST(it_needs_neither_root_nor_perf_events) {
  pid_t child = check_fork();
  if (!child) {
    if (getuid() == 0) ck_assert_int_eq(setuid(NOBODY), 0);
    die_at_perf_event_open();
    start_profiler(_i);
    work_until_sampled(new_state(), "work");
    _exit(EXIT_SUCCESS);
  }
  assert_succeeds(child);
}

START_TEST(a_start_that_gets_no_timer_is_refused_and_can_be_tried_again) {
  lua_State *L = new_state();
  struct rlimit usual;
  ck_assert_int_eq(getrlimit(RLIMIT_SIGPENDING, &usual), 0);
  ck_assert_int_eq(setrlimit(RLIMIT_SIGPENDING, &(struct rlimit){0, usual.rlim_max}), 0);
  ck_assert_pstr_eq(moonscope_profiler_start(NULL), "Resource temporarily unavailable");
  ck_assert(!moonscope_profiler_running());
  ck_assert_int_eq(setrlimit(RLIMIT_SIGPENDING, &usual), 0);
  ck_assert_pstr_eq(moonscope_profiler_start(NULL), NULL);
  work_until_sampled(L, "work");
  lua_close(L);
}

void ms_add_tests(TCase *tests) {
  tcase_add_loop_test(tests, a_forked_child_starts_empty_and_is_profiled, 0, N_MODES);
  tcase_add_loop_test(tests, fork_while_another_thread_is_sampled, 0, MOONSCOPE_PROFILE_ALLOC);
  tcase_add_loop_test(tests, exec_leaves_the_profiler_behind, 0, N_MODES);
  tcase_add_loop_exit_test(tests, a_coroutine_may_close_its_state_and_exit, 7, 0, N_MODES);
  tcase_add_loop_test(tests, it_needs_neither_root_nor_perf_events, 0, N_MODES);
  tcase_add_test(tests, a_start_that_gets_no_timer_is_refused_and_can_be_tried_again);
}
