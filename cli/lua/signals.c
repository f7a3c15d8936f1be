// Under a measuring command, a signal that would end the interpreter saves the recording first.
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#include "cli/lua/interpreter.h"
#include "include/moonscope.h"

enum { ECHO_MILLISECONDS = 500 };

// What Lua's interpreter has asked to happen on SIGINT.
static void (*volatile interrupt_handler)(int);

// A SIGINT sent to the whole process group arrives twice, since the command passes on its own
// with sigqueue. A second SIGINT would end the program where the first only raises an error.
static bool is_echo(const siginfo_t *info) {
  static int64_t last_time;
  static bool last_was_queued, has_last;
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  int64_t time = (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
  bool queued = info->si_code == SI_QUEUE;
  bool echo = has_last && queued != last_was_queued && time - last_time < ECHO_MILLISECONDS;
  has_last = !echo;
  last_was_queued = queued;
  last_time = time;
  return echo;
}

static void on_interrupt(int signal, siginfo_t *info, void *context) {
  (void)context;
  void (*handler)(int) = interrupt_handler;
  if (!is_echo(info)) (handler == SIG_DFL ? moonscope_die_by_signal : handler)(signal);
}

int ms_set_interrupt_action(int signal, const struct sigaction *action) {
  if (!moonscope_is_measured()) return sigaction(signal, action, NULL);
  interrupt_handler = action->sa_handler;
  struct sigaction ours = {.sa_sigaction = on_interrupt, .sa_flags = SA_SIGINFO};
  return sigaction(signal, &ours, NULL);
}

__attribute__((constructor)) static void catch_fatal_signals(void) {
  static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE, SIGALRM,
                              SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, 0};
  if (!moonscope_is_measured()) return;
  struct sigaction ours = {.sa_handler = moonscope_die_by_signal, .sa_flags = SA_RESTART}, present;
  for (const int *signal = fatal; *signal; signal++)
    if (sigaction(*signal, NULL, &present) == 0 && present.sa_handler == SIG_DFL)
      sigaction(*signal, &ours, NULL);
}
