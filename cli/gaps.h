// Saying what a recording is known to have missed.
#ifndef MS_CLI_GAPS_H
#define MS_CLI_GAPS_H

#include <stdbool.h>

#include "recording/recording.pb-c.h"

// Returns whether there was anything to complain of. `path` may be NULL.
bool ms_complain_of_gaps(const Ms__Recording *recording, const char *path);

#endif
