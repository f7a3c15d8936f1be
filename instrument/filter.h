// A checked copy of a moonscope_filter.
#ifndef MS_INSTRUMENT_FILTER_H
#define MS_INSTRUMENT_FILTER_H

#include "include/moonscope.h"
#include "instrument/sources.h"

#define MS_NO_MEMORY "not enough memory"

typedef struct ms_filter {
  unsigned events; // Those of the tracepoint's that can pass it.
  int line;
  uint64_t thread_id; // Not a reference, which would keep an abandoned coroutine alive.
  char *glob;
  size_t users;
  ms_anchor target_anchor;
  size_t n_targets;
  const ms_proto *targets[]; // The target and the functions within it, in pre-order.
} ms_filter;

// Returns NULL, or why the options cannot be used with these events.
const char *ms_filter_new(lua_State *L, const moonscope_filter *options, unsigned events,
                          ms_filter **result);

// These three take NULL, the filter that passes everything.
ms_filter *ms_filter_share(ms_filter *filter);
void ms_filter_release(ms_engine *engine, ms_filter *filter);

// Whether a function is within the target and the source. `proto` is NULL for what is not Lua.
bool ms_filter_covers(const ms_filter *filter, const ms_proto *proto);

#endif
