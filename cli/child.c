#include "cli/child.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/message.h"

// As in the shell.
enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL_BASE = 128 };

static sigset_t held_signals(void) {
  static const int numbers[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGCHLD};
  sigset_t set;
  sigemptyset(&set);
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) sigaddset(&set, numbers[i]);
  return set;
}

void ms_hold_signals(ms_signal_settings *original) {
  sigset_t held = held_signals();
  sigprocmask(SIG_BLOCK, &held, &original->mask);
  // If SIGCHLD were ignored, the child's status would be thrown away.
  sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &original->on_child);
}

static void restore(const ms_signal_settings *original) {
  sigaction(SIGCHLD, &original->on_child, NULL);
  sigprocmask(SIG_SETMASK, &original->mask, NULL);
}

void ms_release_signals(const ms_signal_settings *original) {
  sigset_t held = held_signals();
  // What is pending was meant for a program that has ended.
  while (sigtimedwait(&held, NULL, &(struct timespec){0}) > 0) continue;
  restore(original);
}

static _Noreturn void become(const char *const *argv, pid_t parent,
                             const ms_signal_settings *original) {
  // SIGKILL cannot be forwarded, but whoever sends it means the program too.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
  restore(original);
  execvp(argv[0], (char *const *)argv);
  int status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
  ms_complain("cannot run %s: %m", argv[0]);
  _exit(status);
}

// A terminal signals the whole foreground group, except that a hangup goes to the session's leader.
static bool child_got_it_too(const siginfo_t *signal) {
  if (signal->si_code != SI_KERNEL) return false;
  return signal->si_signo != SIGHUP || getsid(0) != getpid();
}

static int wait_for(pid_t child) {
  sigset_t held = held_signals();
  for (;;) {
    siginfo_t signal;
    int number = sigwaitinfo(&held, &signal), status;
    if (number == SIGCHLD && waitpid(child, &status, WNOHANG) == child) return status;
    // Queueing marks it as forwarded, so the child can tell if it also got the same one directly.
    if (number > 0 && number != SIGCHLD && !child_got_it_too(&signal))
      sigqueue(child, number, (union sigval){0});
  }
}

// Not posix_spawn, which leaves the C library's own signals ignored in the child.
int ms_run_child(const char *const *argv, const ms_signal_settings *original) {
  pid_t parent = getpid(), child = fork();
  if (child == 0) become(argv, parent, original);
  if (child > 0) return wait_for(child);
  ms_complain("cannot run %s: %m", argv[0]);
  return W_EXITCODE(EXIT_CANNOT_RUN, 0);
}

int ms_end_like(int wait_status) {
  if (WIFEXITED(wait_status)) return WEXITSTATUS(wait_status);
  int number = WTERMSIG(wait_status);
  prctl(PR_SET_DUMPABLE, 0); // Our core dump would replace the child's.
  signal(number, SIG_DFL);
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, number);
  sigprocmask(SIG_UNBLOCK, &set, NULL);
  raise(number);
  return EXIT_SIGNAL_BASE + number; // Process 1 cannot kill itself.
}
