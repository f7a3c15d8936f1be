// Presents meters' counts as a recording.
#ifndef MS_INSTRUMENT_SNAPSHOT_H
#define MS_INSTRUMENT_SNAPSHOT_H

#include "instrument/state.h"
#include "recording/recording.pb-c.h"

// The result points into the state, so use it at once, and then ms_release it. Returns NULL if
// memory ran out, now or while counting. This is safe in a signal handler that avoids the heap.
Ms__Recording *ms_snapshot(ms_state *state, ms_meter *meters, size_t n_meters);

// Returns 0 or an errno value.
int ms_snapshot_save(ms_state *state, ms_meter *meters, size_t n_meters, const char *path);

#endif
