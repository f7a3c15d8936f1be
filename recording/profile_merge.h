// Summing the profiles of one mode, in memory that follows the distinct stacks among them.
#ifndef MS_RECORDING_PROFILE_MERGE_H
#define MS_RECORDING_PROFILE_MERGE_H

#include "recording/map.h"
#include "recording/recording.pb-c.h"
#include "recording/renaming.h"

// All zeros is a sum of nothing. An item's number in the sum is its place in its map.
typedef struct ms_profile_sum {
  size_t n_profiles;
  Ms__Profile message;
  Ms__Weight dropped, unplaced;
  ms_map functions, nodes, label_sets, samples;
} ms_profile_sum;

// The profile must be sound. The sum lives in `arena`. Returns 0 or ENOMEM.
int ms_profile_sum_add(ms_profile_sum *sum, const Ms__Profile *profile, const ms_renaming *renaming,
                       ms_arena *arena);

// Notes each function of `profile` that the sum has too, perhaps under another folder.
void ms_profile_sum_vote(const ms_profile_sum *sum, const Ms__Profile *profile, ms_ballot *ballot);

// In these two, a failed allocation shows in an arena.
void ms_profile_sum_rename(ms_profile_sum *sum, const ms_renaming *renaming, ms_arena *arena);
Ms__Profile *ms_profile_sum_result(ms_profile_sum *sum, ms_arena *arena);

#endif
