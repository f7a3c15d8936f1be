// The profiler's signals never disturb the host's calls, or its own signals.
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include "tests/profiler/fixture.h"

static void nap(void) {
  ck_assert_int_eq(nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL), 0);
}

// SA_RESTART restarts none of these, since the socket has a timeout.
static int block_in_each_way(lua_State *L) {
  (void)L;
  int ends[2];
  char byte;
  struct timeval timeout = {.tv_usec = 1000};
  ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
  ck_assert_int_eq(setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout), 0);
  nap();
  ck_assert_int_eq(poll(&(struct pollfd){.fd = ends[0], .events = POLLIN}, 1, 1), 0);
  ck_assert_int_eq(read(ends[0], &byte, 1), -1);
  ck_assert_int_eq(errno, EAGAIN);
  close(ends[0]);
  close(ends[1]);
  return 0;
}

static void block_between_bursts(lua_State *L) {
  lua_register(L, "block", block_in_each_way);
  run_chunk(L, "for _ = 1, 15 do spin(0.002) block() end");
}

START_TEST(blocking_calls_are_not_interrupted) {
  lua_State *L = new_state();
  start_profiler(_i);
  block_between_bursts(L);
  work_until_sampled(L, "work");
  lua_close(L);
}

static atomic_bool is_done;

static void *switch_modes(void *unused) {
  for (int turn = 0; !is_done; turn++) {
    start_profiler(turn % N_MODES);
    nap();
  }
  return unused;
}

START_TEST(nor_when_another_thread_switches_the_profiler) {
  lua_State *L = new_state();
  pthread_t switcher = start_thread(switch_modes, NULL);
  block_between_bursts(L);
  is_done = true;
  join_thread(switcher);
  lua_close(L);
}

static atomic_int received;

static void count_signal(int signal) {
  (void)signal;
  received++;
}

static void handle(int signal) {
  struct sigaction action = {.sa_handler = count_signal, .sa_flags = SA_RESTART};
  ck_assert_int_eq(sigaction(signal, &action, NULL), 0);
}

START_TEST(a_hosts_sigprof_timer_keeps_working) {
  lua_State *L = new_state();
  handle(SIGPROF);
  ck_assert_int_eq(setitimer(ITIMER_PROF, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL), 0);
  start_profiler(_i);
  work_until_sampled(L, "work");
  for (int before = received; received < before + 2;) run_chunk(L, "spin(0.002)");
  moonscope_profiler_stop();
  for (int before = received; received < before + 2;) run_chunk(L, "spin(0.002)");
  ck_assert_int_eq(setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL), 0);
  lua_close(L);
}

START_TEST(a_hosts_sigurg_handler_gets_its_own_signals_and_no_others) {
  lua_State *L = new_state();
  handle(SIGURG);
  start_profiler(_i);
  work_until_sampled(L, "work");
  ck_assert_int_eq(received, 0);
  raise(SIGURG);
  ck_assert_int_eq(received, 1);
  lua_close(L);
}

START_TEST(a_handler_installed_between_runs_is_left_alone) {
  lua_State *L = new_state();
  start_profiler(MOONSCOPE_PROFILE_CPU);
  work_until_sampled(L, "first");
  moonscope_profiler_stop();
  handle(SIGURG);
  start_profiler(MOONSCOPE_PROFILE_CPU);
  work_until_sampled(L, "second");
  ck_assert_int_eq(received, 0);
  lua_close(L);
}

START_TEST(with_no_free_signal_only_alloc_mode_starts) {
  handle(SIGURG);
  for (int signal = SIGRTMIN; signal <= SIGRTMAX; signal++) handle(signal);
  ck_assert_pstr_eq(moonscope_profiler_start(NULL),
                    "the program handles SIGURG and every real-time signal itself");
  ck_assert(!moonscope_profiler_running());
  start_profiler(MOONSCOPE_PROFILE_ALLOC);
}

static sigset_t block_all_signals(void) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  return before;
}

// The second run is on a real-time signal, which by default ends the process.
START_TEST(a_signal_may_come_after_stop_and_close) {
  if (_i) handle(SIGURG);
  lua_State *L = new_state();
  start_profiler(MOONSCOPE_PROFILE_CPU);
  work_until_sampled(L, "work");
  sigset_t before = block_all_signals();
  run_chunk(L, "spin(0.02)");
  moonscope_profiler_stop();
  lua_close(L);
  uint64_t samples = profile_totals().all.samples;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  raise(_i ? SIGRTMAX : SIGURG); // Some kernels drop a deleted timer's own signal.
  ck_assert_uint_eq(profile_totals().all.samples, samples);
}

START_TEST(a_thread_that_blocks_all_signals_is_sampled) {
  block_all_signals();
  lua_State *L = new_state();
  start_profiler(_i);
  work_until_sampled(L, "work");
  sigset_t now;
  pthread_sigmask(SIG_SETMASK, NULL, &now);
  for (int signal = SIGHUP; signal <= SIGSYS; signal++)
    if (signal != SIGKILL && signal != SIGSTOP && signal != SIGURG)
      ck_assert(sigismember(&now, signal));
  lua_close(L);
}

void ms_add_tests(TCase *tests) {
  tcase_add_loop_test(tests, blocking_calls_are_not_interrupted, 0, N_MODES);
  tcase_add_test(tests, nor_when_another_thread_switches_the_profiler);
  tcase_add_loop_test(tests, a_hosts_sigprof_timer_keeps_working, 0, N_MODES);
  tcase_add_loop_test(tests, a_hosts_sigurg_handler_gets_its_own_signals_and_no_others, 0, N_MODES);
  tcase_add_test(tests, a_handler_installed_between_runs_is_left_alone);
  tcase_add_test(tests, with_no_free_signal_only_alloc_mode_starts);
  tcase_add_loop_test(tests, a_signal_may_come_after_stop_and_close, 0, 2);
  tcase_add_loop_test(tests, a_thread_that_blocks_all_signals_is_sampled, 0, N_MODES);
}
