// The samples of one mode, as a tree of the distinct stacks. The caller does the locking.
#ifndef MS_INSTRUMENT_STACKS_H
#define MS_INSTRUMENT_STACKS_H

#include "instrument/sampler.h"
#include "recording/recording.pb-c.h"

// All zeros is an empty one.
typedef struct ms_stacks {
  struct ms_stack_item *functions, *nodes, *label_sets, *samples;
  size_t bytes;
  Ms__Weight dropped;
} ms_stacks;

// Adds the stack of a paused thread. Past MS_MAX_PROFILE_BYTES, a new stack is counted as dropped.
#define MS_MAX_PROFILE_BYTES (256 << 20)
void ms_stacks_add(ms_stacks *stacks, const ms_pause *pause, ms_weight weight);

void ms_stacks_clear(ms_stacks *stacks);

// A Profile with its lists and `dropped` filled in. It points into `stacks`: use it under the same
// lock, and then ms_release it. Returns NULL if memory ran out.
Ms__Profile *ms_stacks_describe(const ms_stacks *stacks, ms_weight unplaced);

#endif
