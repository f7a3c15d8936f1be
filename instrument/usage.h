#ifndef MS_INSTRUMENT_USAGE_H
#define MS_INSTRUMENT_USAGE_H

#include "include/moonscope.h"
#include "instrument/state.h"

// Returns NULL with errno set if it fails.
moonscope_usage *ms_usage_of(ms_state *state, ms_meter *meter);

#endif
