// USDT probes. While a tracer is attached to one, a tracepoint of our own fires it.
#ifndef MS_INSTRUMENT_PROBES_H
#define MS_INSTRUMENT_PROBES_H

#include "include/moonscope.h"

enum { MS_PROBE_GROUPS = 4 };

typedef struct ms_probes {
  uint64_t semaphores; // As they were when the tracepoints were last switched.
  moonscope_tracepoint *tracepoints[MS_PROBE_GROUPS];
} ms_probes;

// Switches the tracepoints to match the semaphores, at a pause with a new frame.
void ms_probes_follow_tracers(lua_State *L);

#endif
