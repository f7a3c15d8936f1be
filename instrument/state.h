// What the instruments keep for each Lua state.
#ifndef MS_INSTRUMENT_STATE_H
#define MS_INSTRUMENT_STATE_H

#include "instrument/meter.h"
#include "instrument/probes.h"
#include "instrument/tracepoint.h"
#include "vm/vm.h"

typedef struct ms_state {
  ms_engine *engine;
  char *directory; // What files' names are relative to, or NULL.
  struct ms_source *sources;
  uint64_t n_sources_made;
  size_t n_kept_chunks, kept_bytes; // See overflow.h.
  struct ms_source *overflow;

  ms_slots *used_slots;    // Those that have been in use since the last fold.
  ms_meter *meters;        // Those that are on, or that the slots hold counts for.
  ms_meter switches;       // The three counters', and coverage's.
  bool coverage_knows_all; // Its meter has a tally for each function that is loaded.
  unsigned meter_pauses, pauses_before_finalizer; // See reentry.c.
  uint64_t n_threads_made;

  ms_tracing tracing;
  ms_probes probes;
  moonscope_timeline *timeline; // NULL until it is asked for.
  bool has_labels;
  struct ms_c_name *c_names;
  moonscope_cleanup *cleanups;

  struct ms_run *run; // NULL unless a command measures the process.
} ms_state;

static inline ms_state *ms_state_of(lua_State *L) {
  return ms_vm_engine(L)->state;
}

// Chooses the loop after a change to what is on.
void ms_state_changed(ms_state *state);

#endif
