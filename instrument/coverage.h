#ifndef MS_INSTRUMENT_COVERAGE_H
#define MS_INSTRUMENT_COVERAGE_H

#include "instrument/state.h"

// Gives each function of a chunk that was just loaded a tally in each coverage meter that is on,
// so that it is reported even if it never runs.
void ms_cover_chunk(ms_state *state, const ms_proto *chunk);

#endif
