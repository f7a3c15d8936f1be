#include "instrument/state.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "instrument/audience.h"
#include "instrument/facts.h"
#include "instrument/function_names.h"
#include "instrument/run_settings.h"
#include "instrument/sampler.h"
#include "instrument/timeline/timeline.h"
#include "instrument/whole_run.h"
#include "vm/observer.h"

ms_state *ms_observe_new_state(ms_engine *engine) {
  ms_state *state = calloc(1, sizeof *state);
  if (!state) return NULL;
  state->engine = engine;
  state->directory = moonscope_is_measured() ? strdup(ms_settings.base) : getcwd(NULL, 0);
  if (moonscope_is_measured() && (!state->directory || !ms_run_begin(state))) {
    free(state->directory);
    free(state);
    return NULL;
  }
  return state;
}

void ms_observe_opened(lua_State *L) {
  if (ms_settings.kinds & MS__KIND__KIND_TIMELINE) ms_timeline_reserve(L, &ms_settings.timeline);
}

void ms_observe_closing(ms_state *state) {
  ms_tracing_close(&state->tracing);
}

void ms_observe_free_state(ms_state *state) {
  if (state->run) ms_run_end(state);
  while (state->cleanups) moonscope_cleanup_run(state->cleanups);
  ms_meter_discard(state, &state->switches);
  if (state->overflow) ms_source_release(state, state->overflow);
  ms_timeline_free(state->timeline);
  ms_forget_c_names(state);
  ms_sampler_forget();
  free(state->directory);
  free(state);
}

void ms_state_changed(ms_state *state) {
  unsigned counting = ms_meters_are_on(state) ? MS_WATCH_EDGES : 0;
  unsigned watched = state->tracing.watched | counting;
  // The plain loop leaves the slots alone, so they need no fold until counting starts again, and
  // none then if it starts for the same meters.
  if (watched & MS_WATCH_EDGES) ms_meters_settle(state);
  ms_engine_watch(state->engine, watched, state->tracing.everywhere | counting);
}

bool moonscope_is_instrumented(lua_State *L) {
  return ms_vm_engine(L)->wanted.watched != 0;
}

bool ms_observe_activation(ms_state *state, const ms_proto *proto, ms_slots *slots) {
  if (state->run) ms_run_follow_fork(state);
  if (!ms_facts_capture(slots->function, proto, state->meters != NULL)) return false;
  ms_run_lock(state);
  if (!slots->prev) DL_APPEND(state->used_slots, slots);
  bool is_ready = ms_audience_update(&state->tracing, proto, slots);
  ms_run_unlock(state);
  return is_ready;
}

bool ms_observe_is_traced(const ms_state *state, const ms_proto *proto) {
  return ms_audience_is_due(&state->tracing, proto);
}

void ms_observe_free_function(ms_state *state, ms_function *function, ms_slots *slots) {
  if (slots) free(slots->audience);
  ms_run_lock(state);
  if (slots && slots->prev) ms_fold_slots(state, slots);
  ms_source_release(state, function->source);
  ms_run_unlock(state);
}
