// Timelines side by side. Their events stay apart, and their latency histograms are summed.
#ifndef MS_RECORDING_TIMELINE_MERGE_H
#define MS_RECORDING_TIMELINE_MERGE_H

#include "recording/recording.pb-c.h"
#include "recording/renaming.h"

// NULL if memory runs out.
Ms__Timeline *ms_timeline_copy(const Ms__Timeline *timeline, ms_arena *arena);

// A failed allocation shows in an arena.
void ms_timeline_rename(Ms__Timeline *timeline, const ms_renaming *renaming, ms_arena *arena);

// One histogram for each name and place that has any finished span, with the most total time first.
// The timelines must be sound. NULL if memory runs out.
Ms__SpanName *ms_sum_latencies(const Ms__Recording *recording, size_t *count, ms_arena *arena);

#endif
