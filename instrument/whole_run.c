#include "instrument/whole_run.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "instrument/snapshot.h"
#include "recording/run.h"
#include "vm/observer.h"

typedef struct ms_run {
  struct ms_run *prev, *next;
  pthread_mutex_t mutex;
  ms_state *state;
  ms_meter meter;
  bool is_parents; // The process has forked since this state last ran.
  char *marker;    // NULL if it could not be made.
} ms_run;

enum { PATIENCE_SECONDS = 2, ENDING_ROOM = 32 };

static const pthread_mutex_t unlocked = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static struct {
  char *folder; // NULL unless the process is measured.
  char *base;
  uint32_t kinds;
  bool is_repeatable;
  pthread_mutex_t mutex;
  ms_run *runs;
} process;

static _Thread_local volatile sig_atomic_t locks_held, deferred_signal;

static void lock(pthread_mutex_t *mutex) {
  locks_held++;
  pthread_mutex_lock(mutex);
}

static void unlock(pthread_mutex_t *mutex) {
  pthread_mutex_unlock(mutex);
  if (--locks_held == 0 && deferred_signal) moonscope_die_by_signal(deferred_signal);
}

// The holder may itself be waiting for a thread that a signal has stopped.
static bool lock_patiently(pthread_mutex_t *mutex) {
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += PATIENCE_SECONDS;
  return pthread_mutex_timedlock(mutex, &deadline) == 0;
}

void ms_run_enter(ms_run *run) {
  lock(&run->mutex);
}

void ms_run_leave(ms_run *run) {
  unlock(&run->mutex);
}

static void make_marker(ms_run *run) {
  free(run->marker);
  if (asprintf(&run->marker, "%s/%d-XXXXXX" MS_RUN_STARTED, process.folder, getpid()) < 0) {
    run->marker = NULL;
    return;
  }
  int file = mkostemps(run->marker, sizeof MS_RUN_STARTED - 1, O_CLOEXEC);
  if (file >= 0) {
    close(file);
    return;
  }
  // A process that outlives the command finds the folder gone, and has no one to tell.
  if (errno != ENOENT) fprintf(stderr, "moonscope: cannot write in %s: %m\n", process.folder);
  free(run->marker);
  run->marker = NULL;
}

static void write_decimal(char *out, int number) {
  int unit = 1;
  while (number / unit >= 10) unit *= 10;
  for (; unit > 0; unit /= 10) *out++ = (char)('0' + number / unit % 10);
  *out = '\0';
}

// Saving again replaces the earlier file, so nothing counts twice.
static void save(ms_run *run) {
  if (!run->marker || run->is_parents) return;
  char path[PATH_MAX + ENDING_ROOM];
  char *ending = stpcpy(path, run->marker) - (sizeof MS_RUN_STARTED - 1);
  stpcpy(ending, MS_RUN_SAVED);
  int error = ms_snapshot_save(run->state, &run->meter, 1, path);
  if (error == 0) {
    unlink(run->marker);
  } else {
    write_decimal(stpcpy(ending, MS_RUN_FAILED), error);
    rename(run->marker, path);
  }
}

// The process is ending. With `for_good`, other threads are kept from saving over this.
static void save_all(bool for_good) {
  if (!process.folder || !lock_patiently(&process.mutex)) return;
  ms_run *run;
  DL_FOREACH (process.runs, run) {
    if (!lock_patiently(&run->mutex)) continue;
    save(run);
    if (!for_good) pthread_mutex_unlock(&run->mutex);
  }
  if (!for_good) pthread_mutex_unlock(&process.mutex);
}

// A destructor runs after the host's exit handlers, which may still run Lua.
__attribute__((destructor)) static void save_at_exit(void) {
  if (!process.folder) return;
  lock(&process.mutex);
  save_all(false);
  unlock(&process.mutex);
}

void moonscope_die_by_signal(int signal) {
  if (locks_held > 0) {
    deferred_signal = signal;
    return;
  }
  sigset_t signals;
  sigfillset(&signals);
  pthread_sigmask(SIG_SETMASK, &signals, NULL);
  deferred_signal = 0;
  ms_avoid_the_heap();
  save_all(true);
  sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  raise(signal);
  sigdelset(&signals, signal);
  pthread_sigmask(SIG_SETMASK, &signals, NULL);
}

static void before_fork(void) {
  lock(&process.mutex);
}

static void after_fork_in_parent(void) {
  unlock(&process.mutex);
}

// Most children go on to exec, so each state stays out of the report until it runs.
static void after_fork_in_child(void) {
  process.mutex = unlocked;
  locks_held--;
  deferred_signal = 0;
  ms_run *run;
  DL_FOREACH (process.runs, run) {
    run->mutex = unlocked;
    run->is_parents = true;
    ms_engine_renew(run->state->engine);
  }
}

void ms_run_follow_fork(ms_state *state) {
  ms_run *run = state->run;
  if (!run->is_parents) return;
  ms_run_lock(state);
  ms_meter_clear(state, &run->meter);
  make_marker(run);
  run->is_parents = false;
  ms_run_unlock(state);
}

// This runs before the program can change its environment.
__attribute__((constructor(101))) static void read_settings(void) {
  const char *folder = secure_getenv(MS_RUN_FOLDER), *kinds = secure_getenv(MS_RUN_KINDS);
  const char *base = secure_getenv(MS_RUN_BASE);
  if (!folder || !kinds || !base) return;
  process.mutex = unlocked;
  process.kinds = (uint32_t)strtoul(kinds, NULL, 10);
  process.is_repeatable = secure_getenv(MS_RUN_REPEATABLE) != NULL;
  process.base = strdup(base);
  if (process.base && pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) == 0)
    process.folder = strdup(folder);
}

bool moonscope_is_measured(void) {
  return process.folder != NULL;
}

bool moonscope_is_repeatable(void) {
  return process.is_repeatable;
}

bool ms_observe_is_repeatable(void) {
  return process.is_repeatable;
}

bool ms_run_begin(ms_state *state) {
  ms_run *run = calloc(1, sizeof *run);
  if (run) state->directory = strdup(process.base);
  if (!run || !state->directory) {
    free(run);
    return false;
  }
  run->mutex = unlocked;
  run->state = state;
  run->meter.kinds = process.kinds;
  ms_meter_turn(state, &run->meter, true);
  ms_state_changed(state);
  lock(&process.mutex);
  make_marker(run);
  state->run = run;
  DL_APPEND(process.runs, run);
  unlock(&process.mutex);
  return true;
}

void ms_run_end(ms_state *state) {
  ms_run *run = state->run;
  ms_run_lock(state);
  save(run);
  free(run->marker);
  run->marker = NULL;
  ms_run_unlock(state);

  lock(&process.mutex);
  DL_DELETE(process.runs, run);
  state->run = NULL;
  unlock(&process.mutex);
  ms_meter_discard(state, &run->meter);
  free(run);
}
