#include "cli/run_settings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "cli/message.h"
#include "recording/run.h"

enum { DEFAULT_CAPACITY = 1 << 20, MILLION = 1000000 };

// Rounding must not make it 0, which keeps all, or 100, which is refused.
static unsigned millionths_of(double percent) {
  return percent > 0 ? (unsigned)MIN(MAX(percent * MILLION + 0.5, 1), 100 * MILLION - 1) : 0;
}

bool ms_pass_settings(const ms_options *options) {
  char profile[96], timeline[96];
  snprintf(profile, sizeof profile, "%d %zu %zu %d", options->mode, options->hz, options->interval,
           options->toggle_signal);
  snprintf(timeline, sizeof timeline, "%zu %" PRIu64 " %" PRIu64 " %u",
           options->capacity ?: DEFAULT_CAPACITY, options->min_duration, options->keep_over,
           millionths_of(options->keep_percentile));
  if (setenv(MS_RUN_PROFILE, profile, true) == 0 && setenv(MS_RUN_TIMELINE, timeline, true) == 0)
    return true;
  ms_complain("%m");
  return false;
}
