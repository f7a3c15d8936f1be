// The process's one profiler: its switch, and what it has gathered in each mode.
#ifndef MS_INSTRUMENT_PROFILER_H
#define MS_INSTRUMENT_PROFILER_H

#include "instrument/sampler.h"
#include "recording/recording.pb-c.h"

// From now on only ms_profiler_turn starts and stops it, with these options.
void ms_profiler_reserve(const moonscope_profile_options *options);

// Returns NULL, or why it could not start.
const char *ms_profiler_turn(bool on);

// Gives the calling thread's samples the stack of a paused state.
void ms_profiler_attend(const ms_pause *pause);

// The same from within a C function, before it changes the labels.
void ms_profiler_settle(void);

// In a forked child, starts again if the parent was running.
void ms_profiler_follow_fork(void);

// Lends the profiles to a recording while `use` runs, and returns what that does, or an errno
// value. The last of them is the mode most recently started. A signal handler may call this.
int ms_profiler_lend(const Ms__Recording *recording,
                     int (*use)(const Ms__Recording *recording, void *data), void *data);

#endif
