// A callback that allows re-entry runs in the counting loop, so the meters pause meanwhile.
#include "instrument/state.h"
#include "vm/observer.h"

void moonscope_call_with_reentry(lua_State *L, int n_arguments, int n_results) {
  ms_state *state = ms_state_of(L);
  if (!state->engine->now.muted) {
    lua_call(L, n_arguments, n_results);
    return;
  }
  ms_vm_unmute(L);
  state->meter_pauses++;
  ms_state_changed(state);
  int status = lua_pcall(L, n_arguments, n_results, 0);
  ms_vm_mute_again(state->engine);
  state->meter_pauses--;
  ms_state_changed(state);
  if (status != LUA_OK) lua_error(L);
}

// Finalizers do not nest.
void ms_observe_finalizer_in_reentry(ms_state *state, bool starting) {
  if (starting) state->pauses_before_finalizer = state->meter_pauses;
  state->meter_pauses = starting ? 0 : state->pauses_before_finalizer;
  ms_state_changed(state);
}
