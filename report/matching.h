// Deciding which function of one recording is which of another, when lines and files have moved.
#ifndef MS_REPORT_MATCHING_H
#define MS_REPORT_MATCHING_H

#include "report/diff.h"

// One change for each pair, and for each function that has no partner. NULL if memory runs out.
ms_change *ms_match_functions(const ms_diff_side sides[MS_N_SIDES], size_t *count, ms_arena *arena);

#endif
