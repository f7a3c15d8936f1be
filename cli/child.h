// Running the measured program so that, to signals, the two processes behave as it alone would.
#ifndef MS_CLI_CHILD_H
#define MS_CLI_CHILD_H

#include <signal.h>

// The signal settings that the command was started with.
typedef struct ms_signal_settings {
  sigset_t mask;
  struct sigaction on_child;
} ms_signal_settings;

// Between these two, requests to stop do not end the command. They go to the child, if it runs.
void ms_hold_signals(ms_signal_settings *original);
void ms_release_signals(const ms_signal_settings *original);

// While signals are held, takes a request to stop that has come and returns it, or else 0.
int ms_take_stop_request(void);

// As in the shell.
enum { MS_EXIT_CANNOT_RUN = 126, MS_EXIT_NOT_FOUND = 127 };

// Signals that are handled while the child runs, and not forwarded. They must be blocked.
typedef struct ms_listener {
  sigset_t signals;
  void (*on_signal)(struct ms_listener *listener, int signal);
} ms_listener;

typedef struct ms_child {
  const char *const *argv;
  const int *streams;    // Its stdin, stdout and stderr, or NULL for the command's own.
  const char *directory; // NULL for the command's own.
  ms_listener *listener; // May be NULL.
  // What running it gives:
  double seconds;
  int stop_signal; // The last request to stop that came meanwhile, or 0.
} ms_child;

// Runs a program while signals are held, and returns its wait status. If it cannot be started, that
// is complained of, and the status is one of those two.
int ms_run_child(ms_child *child, const ms_signal_settings *original);

// Keeps a closed pipe or a size limit from ending the command. Later children would inherit that.
void ms_survive_failed_writes(void);

// Dies by the signal that ended the child, or else returns the child's exit status.
int ms_end_like(int wait_status);

#endif
