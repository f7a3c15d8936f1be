// The places where callbacks have silenced themselves. A place is in the source, so it is shared
// by every load of one chunk.
#ifndef MS_INSTRUMENT_SILENCE_H
#define MS_INSTRUMENT_SILENCE_H

#include "instrument/tracepoint.h"

bool ms_is_silenced(const ms_tracing *tracing, const moonscope_tracepoint *tp,
                    const ms_event *event);

// If memory runs out the callback just goes on firing there.
void ms_silence(ms_tracing *tracing, moonscope_tracepoint *tp, const ms_event *event);

void ms_silences_lift(ms_tracing *tracing, moonscope_tracepoint *tp);
void ms_silences_free(ms_tracing *tracing);

#endif
