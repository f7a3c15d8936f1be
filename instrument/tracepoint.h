// Tracepoints and their settings.
#ifndef MS_INSTRUMENT_TRACEPOINT_H
#define MS_INSTRUMENT_TRACEPOINT_H

#include "include/moonscope.h"
#include "vm/stage.h"

enum {
  MS_INSTRUCTION_EVENTS = MS_EVENT_LINE | MS_EVENT_INSTRUCTION | MS_EVENT_BRANCH,
  MS_FUNCTION_EVENTS = MS_INSTRUCTION_EVENTS | MS_EVENT_CALL | MS_EVENT_RETURN,
  MS_C_EVENTS = MS_EVENT_C_CALL | MS_EVENT_C_RETURN,
};

struct moonscope_tracepoint {
  ms_callback callback; // First, so that the engine's pointer to it leads here.

  // All that follows from the setting below. `derive` alone writes these.
  unsigned live_events; // 0 while it is disabled.
  const struct ms_filter *filter;
  bool enabled, listed;

  uint64_t order; // When it was last switched on.
  struct ms_silence *silences;

  struct ms_state *state;

  // The setting.
  bool base_enabled;
  struct ms_filter *base_filter;
  struct ms_block *blocks; // Newest first.
};

// A state's tracepoints.
typedef struct ms_tracing {
  uint64_t version;               // Changes whenever what should fire does.
  uint64_t clock;                 // The source of `id` and `order`.
  moonscope_tracepoint **members; // Those that are enabled or have blocks, by `order`.
  size_t n_members, capacity;
  unsigned watched, everywhere; // What they need of the engine.
  moonscope_tracepoint
      *sole; // If one alone wants Lua functions' events, in every thread and place.
  struct ms_silence *silences;
} ms_tracing;

// Whether the tracepoint is enabled once the blocks from this position of a stack up are gone.
bool ms_tracepoint_enabled_below(const moonscope_tracepoint *tp, const struct ms_thread *thread,
                                 ptrdiff_t position);

// Opens a block that enables the tracepoint with the filter that it has now.
const char *ms_tracepoint_begin_with_own_filter(lua_State *L, moonscope_tracepoint *tp);

void ms_tracepoint_silence(moonscope_tracepoint *tp, const ms_event *event);

void ms_tracing_close(ms_tracing *tracing);

#endif
