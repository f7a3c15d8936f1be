#include "instrument/meter.h"

#include "instrument/facts.h"
#include "instrument/overflow.h"
#include "instrument/whole_run.h"

ms_tally *ms_meter_tally(ms_meter *meter, ms_function *function) {
  ms_tally *tally;
  HASH_FIND_PTR(meter->tallies, &function, tally);
  if (tally) return tally;
  tally = ms_allocate(sizeof *tally + function->facts->n_edges * sizeof *tally->counts);
  if (!tally) return NULL;
  tally->function = function;
  tally->kinds = meter->kinds;
  HASH_ADD_PTR(meter->tallies, function, tally);
  if (!tally->hh.tbl) {
    ms_release(tally);
    return NULL;
  }
  function->source->users++;
  return tally;
}

void ms_fold_slots(ms_state *state, ms_slots *slots) {
  const uint32_t *edge_slots = slots->function->facts->edge_slots;
  size_t n_edges = slots->function->facts->n_edges;
  ms_vm_complete_counts(slots, slots->function->facts->inflows, slots->function->facts->n_inflows);
  ms_meter *meter;
  DL_FOREACH (state->meters, meter) {
    if (!meter->owed) continue;
    if (slots->function->source->standing == MS_PAST_THE_BOUND) {
      meter->incomplete |= !ms_overflow_add(meter, slots);
      continue;
    }
    ms_tally *tally = ms_meter_tally(meter, slots->function);
    meter->incomplete |= !tally;
    for (size_t edge = 0; tally && edge < n_edges; edge++)
      tally->counts[edge] += ms_count_in(&slots->items[edge_slots[edge]]);
  }
  for (size_t edge = 0; edge < n_edges; edge++)
    slots->items[edge_slots[edge]].word &= MS_SLOT_ARMING;
  DL_DELETE(state->used_slots, slots);
  slots->prev = NULL;
}

void ms_fold(ms_state *state) {
  ms_engine *engine = state->engine;
  ms_run_lock(state);
  while (state->used_slots) ms_fold_slots(state, state->used_slots);
  ms_meter *meter;
  DL_FOREACH (state->meters, meter) meter->incomplete |= meter->owed && engine->missed_counts;
  engine->missed_counts = false;
  ms_run_unlock(state);
  // Functions that run on must put their slots back on the list.
  ms_engine_renew(engine);
}

static void unlist(ms_state *state, ms_meter *meter) {
  DL_DELETE(state->meters, meter);
  meter->prev = NULL;
  meter->owed = false;
}

void ms_meter_turn(ms_state *state, ms_meter *meter, bool on) {
  meter->on = on;
  meter->used |= on;
  if (!on || meter->prev) return;
  ms_run_lock(state);
  DL_APPEND(state->meters, meter);
  ms_run_unlock(state);
}

bool ms_meters_are_on(const ms_state *state) {
  const ms_meter *meter;
  DL_FOREACH (state->meters, meter)
    if (meter->on) return state->meter_pauses == 0;
  return false;
}

void ms_meters_settle(ms_state *state) {
  bool changed = false, paused = state->meter_pauses > 0;
  ms_meter *meter, *next;
  DL_FOREACH (state->meters, meter) changed |= !meter->on || meter->owed == paused;
  if (!changed) return;
  ms_run_lock(state);
  ms_fold(state);
  DL_FOREACH_SAFE (state->meters, meter, next) {
    meter->owed = !paused;
    if (!meter->on) unlist(state, meter);
  }
  ms_run_unlock(state);
}

void ms_meter_clear(ms_state *state, ms_meter *meter) {
  ms_run_lock(state);
  if (meter->owed) ms_fold(state);
  ms_tally *tally = meter->tallies;
  HASH_CLEAR(hh, meter->tallies);
  for (ms_tally *next; tally; tally = next) {
    next = tally->hh.next;
    ms_source_release(state, tally->function->source);
    ms_release(tally);
  }
  meter->used = meter->on;
  meter->incomplete = false;
  ms_run_unlock(state);
}

void ms_meter_discard(ms_state *state, ms_meter *meter) {
  meter->on = false;
  ms_run_lock(state);
  ms_meter_clear(state, meter);
  if (meter->prev) unlist(state, meter);
  ms_run_unlock(state);
}
