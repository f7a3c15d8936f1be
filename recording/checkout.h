// Finding where the files of one recording belong among those merged before it. It may come from
// another checkout, and may have been started in another folder of it. The files that are the same
// in both say which.
#ifndef MS_RECORDING_CHECKOUT_H
#define MS_RECORDING_CHECKOUT_H

#include "recording/text.h"

// The recording's folder `from` is the merge's folder `to`.
typedef struct ms_alignment {
  ms_text from, to;
} ms_alignment;

enum { MS_MAX_ALIGNMENTS = 32 };

// Set the first three, and leave the rest at zero. A failed allocation shows in the arena.
typedef struct ms_ballot {
  ms_text directory, merged_directory;
  ms_arena *arena;
  struct ms_candidate {
    ms_alignment alignment;
    ms_text place; // Where it puts `directory`.
    uint64_t votes;
  } candidates[MS_MAX_ALIGNMENTS];
  size_t n_candidates;
} ms_ballot;

// Notes that the files of these names, in the recording and in the merge, have the same content.
void ms_ballot_add(ms_ballot *ballot, ms_text name, ms_text merged_name);

// `from` holds the recording's directory, and `to` the merge's.
ms_alignment ms_ballot_result(const ms_ballot *ballot);

ms_text ms_align_path(ms_alignment alignment, ms_text path, ms_arena *arena);

#endif
