// What a recording is known to have missed, in words.
#ifndef MS_REPORT_GAPS_H
#define MS_REPORT_GAPS_H

#include "recording/recording.pb-c.h"

typedef struct ms_gaps {
  const char *items[2];
  size_t count;
} ms_gaps;

static inline ms_gaps ms_gaps_of(const Ms__Recording *recording) {
  ms_gaps gaps = {0};
  if (recording->is_incomplete)
    gaps.items[gaps.count++] = "memory ran out while counting, so some counts are too low";
  if (recording->lacks_states)
    gaps.items[gaps.count++] = "a process of the run never saved, so its counts are missing";
  return gaps;
}

#endif
