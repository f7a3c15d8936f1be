// The self and total figures that follow from a profile's stacks.
#ifndef MS_RECORDING_PROFILE_H
#define MS_RECORDING_PROFILE_H

#include "recording/arena.h"
#include "recording/recording.pb-c.h"

typedef struct ms_profile_weight {
  uint64_t samples, amount, objects;
} ms_profile_weight;

ms_profile_weight ms_profile_weight_of(const Ms__Weight *weight); // NULL is nothing.
void ms_profile_weight_add(ms_profile_weight *sum, ms_profile_weight weight);

typedef struct ms_profile_row {
  const Ms__ProfileFunction *function;
  ms_profile_weight self;
  ms_profile_weight total; // A stack counts once, however often the function stands in it.
} ms_profile_row;

typedef struct ms_profile_summary {
  ms_profile_weight total;   // With what was dropped and what is unplaced.
  ms_profile_row *functions; // Most self first, then most total.
  size_t n_functions;
} ms_profile_summary;

// Whether every number in the profile refers to something, and each node's parent comes before it.
bool ms_profile_is_sound(const Ms__Profile *profile);

// Returns 0, ENOMEM or EBADMSG.
int ms_summarize_profile(ms_profile_summary *summary, const Ms__Profile *profile, ms_arena *arena);

#endif
