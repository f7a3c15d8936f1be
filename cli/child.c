#include "cli/child.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "cli/message.h"
#include "recording/path.h"

enum { EXIT_SIGNAL_BASE = 128 };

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

// A held signal arrives even if it is ignored, as under nohup.
static bool is_stop_request(int number) {
  struct sigaction action;
  return number != SIGCHLD && sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN;
}

int ms_take_stop_request(void) {
  sigset_t held = held_signals();
  for (int number; (number = sigtimedwait(&held, NULL, &(struct timespec){0})) > 0;)
    if (is_stop_request(number)) return number;
  return 0;
}

static bool move_in(const ms_child *child) {
  for (int fd = 0; child->streams && fd <= STDERR_FILENO; fd++) {
    if (child->streams[fd] == fd)
      fcntl(fd, F_SETFD, 0);
    else if (dup2(child->streams[fd], fd) < 0)
      return false;
  }
  return !child->directory || chdir(child->directory) == 0;
}

static const char *advice_on(const char *name, int error) {
  if (ms_is_lua_name(ms_text_of(name)) && access(name, R_OK) == 0)
    return "; a script needs no '--' before it";
  bool is_here = error == ENOENT && !strchr(name, '/') && access(name, X_OK) == 0;
  return is_here ? "; a command in this folder needs './' before it" : "";
}

static _Noreturn void become(const ms_child *child, pid_t parent,
                             const ms_signal_settings *original) {
  // SIGKILL cannot be forwarded, but whoever sends it means the program too.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
  restore(original);
  const char *name = child->argv[0];
  if (move_in(child)) execvp(name, (char *const *)child->argv);
  int error = errno;
  ms_complain("cannot run %s: %s%s", name, strerror(error), advice_on(name, error));
  _exit(error == ENOENT ? MS_EXIT_NOT_FOUND : MS_EXIT_CANNOT_RUN);
}

// A terminal signals the whole foreground group, except that a hangup goes to the session's leader.
static bool child_got_it_too(const siginfo_t *signal) {
  if (signal->si_code != SI_KERNEL) return false;
  return signal->si_signo != SIGHUP || getsid(0) != getpid();
}

static int wait_for(pid_t child, int *stop_signal, ms_listener *listener) {
  sigset_t held = held_signals();
  if (listener) sigorset(&held, &held, &listener->signals);
  for (;;) {
    siginfo_t signal;
    int number = sigwaitinfo(&held, &signal), status;
    if (number > 0 && listener && sigismember(&listener->signals, number)) {
      listener->on_signal(listener, number);
      continue;
    }
    if (number == SIGCHLD && waitpid(child, &status, WNOHANG) == child) return status;
    if (number > 0 && is_stop_request(number)) *stop_signal = number;
    // Queueing marks it as forwarded, so the child can tell if it also got the same one directly.
    if (number > 0 && number != SIGCHLD && !child_got_it_too(&signal))
      sigqueue(child, number, (union sigval){0});
  }
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

// Not posix_spawn, which leaves the C library's own signals ignored in the child.
int ms_run_child(ms_child *child, const ms_signal_settings *original) {
  double start = now();
  pid_t parent = getpid(), pid = fork();
  if (pid == 0) become(child, parent, original);
  if (pid < 0) {
    ms_complain("cannot run %s: %m", child->argv[0]);
    return W_EXITCODE(MS_EXIT_CANNOT_RUN, 0);
  }
  int status = wait_for(pid, &child->stop_signal, child->listener);
  child->seconds = now() - start;
  return status;
}

void ms_survive_failed_writes(void) {
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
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
