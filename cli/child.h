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

// Runs a program while signals are held, and returns its wait status. If it cannot be started, that
// is complained of, and the status is a failure.
int ms_run_child(const char *const *argv, const ms_signal_settings *original);

// Dies by the signal that ended the child, or else returns the child's exit status.
int ms_end_like(int wait_status);

#endif
