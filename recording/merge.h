// Summing recordings one at a time, in memory that follows the distinct code among them.
#ifndef MS_RECORDING_MERGE_H
#define MS_RECORDING_MERGE_H

#include "recording/arena.h"
#include "recording/file.h"
#include "recording/map.h"
#include "recording/profile_merge.h"

// All zeros is a merge of nothing.
typedef struct ms_merge {
  size_t n_recordings;
  Ms__Recording sum;
  ms_map sources, functions;
  ms_profile_sum profiles[MS__PROFILE_MODE__MODE_ALLOC + 1]; // By mode.
  ms_arena arena;
  ms_arena file;   // The recording that is being added,
  ms_arena names;  // and what its files are called here.
  bool owns_input; // That recording lies in `arena`, so nothing of it need be copied.
} ms_merge;

// These return 0 or an error for ms_recording_strerror. After an error the sum may hold a part of
// that recording, and the merge is only good for freeing. What is given to the first must have
// sound profiles and timelines, as a recording that was read has.
int ms_merge_add(ms_merge *merge, const Ms__Recording *recording);
int ms_merge_add_file(ms_merge *merge, const char *path);

// The sum so far, with each source once, in order. Its release and paths are those of the first
// recording, and its directory holds the folders that all were started in (recording/checkout.h).
// It lasts until the merge's next use. NULL if memory runs out.
const Ms__Recording *ms_merge_result(ms_merge *merge);

// Whether nothing was measured in any recording so far.
bool ms_merge_is_empty(const ms_merge *merge);

void ms_merge_free(ms_merge *merge);

#endif
