// Presents meters' counts as a recording.
#ifndef MS_INSTRUMENT_SNAPSHOT_H
#define MS_INSTRUMENT_SNAPSHOT_H

#include "instrument/state.h"
#include "recording/recording.pb-c.h"

// The result points into the state, so use it at once, and then ms_release it. Returns NULL if
// memory ran out. This is safe in a signal handler that avoids the heap.
Ms__Recording *ms_snapshot(ms_state *state, const ms_meter *meter, uint32_t kinds);

void ms_describe_empty_recording(Ms__Recording *recording, const char *directory);

// These return 0 or an errno value. `kinds` may also hold KIND_PROFILE and KIND_TIMELINE.
int ms_save_with_profiles(const Ms__Recording *recording, void *path);
int ms_snapshot_save(ms_state *state, const ms_meter *meter, uint32_t kinds, const char *path);

#endif
