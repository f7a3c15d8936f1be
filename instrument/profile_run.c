#include "instrument/profile_run.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "instrument/profiler.h"
#include "instrument/run_file.h"
#include "instrument/run_settings.h"
#include "instrument/snapshot.h"
#include "recording/file.h"

static struct {
  _Atomic bool is_due; // This process is to be profiled, and has not begun.
  pthread_once_t beginning;
  _Atomic bool is_on, has_loaded;
  char *_Atomic marker;
} run = {.beginning = PTHREAD_ONCE_INIT};

static int write_profile(void *unused, const char *path) {
  (void)unused;
  Ms__Recording recording;
  ms_describe_empty_recording(&recording, ms_settings.base);
  return run.has_loaded ? ms_save_with_profiles(&recording, (void *)path)
                        : ms_recording_write(&recording, path);
}

void ms_profile_run_note_load(void) {
  if (!run.has_loaded) run.has_loaded = true;
}

static void turn(bool on) {
  const char *refusal = ms_profiler_turn(on);
  if (refusal) fprintf(stderr, "moonscope: cannot start the profiler: %s\n", refusal);
  run.is_on = on && !refusal;
}

static sigset_t toggle_signal(void) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, ms_settings.toggle_signal);
  return signals;
}

static void *follow_toggles(void *unused) {
  sigset_t signals = toggle_signal();
  for (int signal; sigwait(&signals, &signal) == 0;) {
    turn(!run.is_on);
    if (!run.is_on) ms_run_file_save(run.marker, false, write_profile, NULL);
  }
  return unused;
}

static void begin(void) {
  run.marker = ms_run_file_begin();
  ms_profiler_reserve(&ms_settings.profile);
  pthread_t listener;
  if (!ms_settings.toggle_signal) {
    turn(true);
  } else if (ms_start_quiet_thread(&listener, follow_toggles) == 0) {
    pthread_detach(listener);
  }
  run.is_due = false;
}

// Threads that come meanwhile wait, or their first work would go unsampled.
void ms_profile_run_join(void) {
  if (run.is_due) pthread_once(&run.beginning, begin);
}

void ms_profile_run_save(void) {
  ms_run_file_save(run.marker, true, write_profile, NULL);
}

static void after_fork_in_child(void) {
  free(run.marker);
  run.marker = NULL;
  run.beginning = (pthread_once_t)PTHREAD_ONCE_INIT;
  run.is_due = true;
}

// The toggle signal is blocked before any thread exists, and taken by a thread of its own, so that
// it interrupts none of the program's calls.
__attribute__((constructor(102))) static void prepare(void) {
  if (!(ms_settings.kinds & MS__KIND__KIND_PROFILE)) return;
  run.is_due = true;
  pthread_atfork(NULL, NULL, after_fork_in_child);
  if (!ms_settings.toggle_signal) return;
  sigset_t signals = toggle_signal();
  pthread_sigmask(SIG_BLOCK, &signals, NULL);
}
