#include "instrument/whole_run.h"

#include <signal.h>
#include <stdlib.h>

#include "instrument/locks.h"
#include "instrument/profile_run.h"
#include "instrument/run_file.h"
#include "instrument/run_settings.h"
#include "instrument/snapshot.h"
#include "instrument/timeline/timeline.h"

typedef struct ms_run {
  struct ms_run *prev, *next;
  pthread_mutex_t mutex;
  ms_state *state;
  ms_meter meter;
  bool is_parents; // The process has forked since this state last ran.
  char *marker;
} ms_run;

static pthread_mutex_t runs_mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static ms_run *runs;

void ms_run_enter(ms_run *run) {
  ms_lock(&run->mutex);
}

void ms_run_leave(ms_run *run) {
  ms_unlock(&run->mutex);
}

static int write_run(void *data, const char *path) {
  ms_run *run = data;
  return ms_snapshot_save(run->state, &run->meter, ms_settings.kinds & ~MS__KIND__KIND_PROFILE,
                          path);
}

static void save(ms_run *run) {
  if (!run->is_parents) ms_run_file_save(run->marker, true, write_run, run);
}

// The process is ending. With `for_good`, other threads are kept from saving over this.
static void save_all(bool for_good) {
  ms_profile_run_save();
  if (!ms_lock_patiently(&runs_mutex)) return;
  ms_run *run;
  DL_FOREACH (runs, run) {
    if (!ms_lock_patiently(&run->mutex)) continue;
    save(run);
    if (!for_good) pthread_mutex_unlock(&run->mutex);
  }
  if (!for_good) pthread_mutex_unlock(&runs_mutex);
}

// A destructor runs after the host's exit handlers, which may still run Lua.
__attribute__((destructor)) static void save_at_exit(void) {
  if (!moonscope_is_measured()) return;
  ms_lock(&runs_mutex);
  save_all(false);
  ms_unlock(&runs_mutex);
}

void moonscope_die_by_signal(int signal) {
  if (ms_defer_signal(signal)) return;
  sigset_t signals;
  sigfillset(&signals);
  pthread_sigmask(SIG_SETMASK, &signals, NULL);
  ms_avoid_the_heap();
  save_all(true);
  sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  raise(signal);
  sigdelset(&signals, signal);
  pthread_sigmask(SIG_SETMASK, &signals, NULL);
}

static void before_fork(void) {
  ms_lock(&runs_mutex);
}

static void after_fork_in_parent(void) {
  ms_unlock(&runs_mutex);
}

// Most children go on to exec, so each state stays out of the report until it runs.
static void after_fork_in_child(void) {
  ms_unlock_in_child(&runs_mutex);
  ms_run *run;
  DL_FOREACH (runs, run) {
    ms_lock_init(&run->mutex);
    run->is_parents = true;
    if (run->state->timeline) ms_lock_init(&run->state->timeline->mutex);
    ms_engine_renew(run->state->engine);
  }
}

__attribute__((constructor(102))) static void follow_forks(void) {
  if (moonscope_is_measured())
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

void ms_run_follow_fork(ms_state *state) {
  ms_run *run = state->run;
  if (!run->is_parents) return;
  ms_run_lock(state);
  ms_meter_clear(state, &run->meter, MS_TALLY_KINDS);
  if (state->timeline && state->timeline->is_reserved) ms_timeline_wipe(state->timeline);
  free(run->marker);
  run->marker = ms_run_file_begin();
  run->is_parents = false;
  ms_run_unlock(state);
}

bool ms_run_begin(ms_state *state) {
  uint32_t kinds = ms_settings.kinds & ~(uint32_t)MS__KIND__KIND_PROFILE;
  if (kinds == 0) return true;
  ms_run *run = calloc(1, sizeof *run);
  if (!run) return false;
  ms_lock_init(&run->mutex);
  run->state = state;
  ms_meter_turn(state, &run->meter, kinds & MS_TALLY_KINDS, true);
  ms_state_changed(state);
  ms_lock(&runs_mutex);
  run->marker = ms_run_file_begin();
  state->run = run;
  DL_APPEND(runs, run);
  ms_unlock(&runs_mutex);
  return true;
}

void ms_run_end(ms_state *state) {
  ms_run *run = state->run;
  ms_run_lock(state);
  save(run);
  free(run->marker);
  run->marker = NULL;
  ms_run_unlock(state);

  ms_lock(&runs_mutex);
  DL_DELETE(runs, run);
  state->run = NULL;
  ms_unlock(&runs_mutex);
  ms_meter_discard(state, &run->meter);
  free(run);
}
