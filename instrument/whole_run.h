// Measuring a state from its start to its end, for a command. See recording/run.h.
#ifndef MS_INSTRUMENT_WHOLE_RUN_H
#define MS_INSTRUMENT_WHOLE_RUN_H

#include "include/moonscope.h"
#include "instrument/state.h"

// Returns false if memory ran out.
bool ms_run_begin(ms_state *state);
void ms_run_end(ms_state *state);

// In a forked child, drops the parent's counts the first time that the state runs.
void ms_run_follow_fork(ms_state *state);

// A signal, or another OS thread's exit, may save a measured state at any moment. Hold this lock
// while changing what a snapshot reads. It nests.
void ms_run_enter(struct ms_run *run);
void ms_run_leave(struct ms_run *run);

static inline void ms_run_lock(ms_state *state) {
  if (state->run) ms_run_enter(state->run);
}

static inline void ms_run_unlock(ms_state *state) {
  if (state->run) ms_run_leave(state->run);
}

#endif
