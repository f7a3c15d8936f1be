// The tracepoints that cover one function, and the arming of its slots for them.
#ifndef MS_INSTRUMENT_AUDIENCE_H
#define MS_INSTRUMENT_AUDIENCE_H

#include "instrument/sites.h"
#include "instrument/tracepoint.h"

// A function that no tracepoint covers has none, and no armed slots.
typedef struct ms_audience {
  uint64_t version; // The members are valid while this is the state's.
  const ms_site *sites;
  unsigned events;
  size_t n_members;
  moonscope_tracepoint *members[];
} ms_audience;

// Whether the function will have an audience once it is brought up to date.
bool ms_audience_is_due(const ms_tracing *tracing, const ms_proto *proto);

// Returns false if memory ran out.
bool ms_audience_update(const ms_tracing *tracing, const ms_proto *proto, ms_slots *slots);

#endif
