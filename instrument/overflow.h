// The bound on distinct chunks. Past it, a new chunk that is not a file leaves no record of its
// own. Its counts go to one made-up source, whose code is laid out so that every total stays exact.
#ifndef MS_INSTRUMENT_OVERFLOW_H
#define MS_INSTRUMENT_OVERFLOW_H

#include "instrument/state.h"

enum { MS_MAX_CHUNKS = 200000, MS_MAX_CHUNK_BYTES = 256 << 20 };

// Decides, once for each source, whether it is past the bound. Returns false if memory ran out.
bool ms_source_admit(ms_source *source);

// Adds the complete counts of a function that is past the bound.
void ms_overflow_add(ms_meter *meter, const ms_slots *slots);

#endif
