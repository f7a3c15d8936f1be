#include "instrument/meter.h"

#include "instrument/facts.h"
#include "instrument/overflow.h"
#include "instrument/whole_run.h"

ms_tally *ms_meter_tally(ms_meter *meter, uint32_t kinds, ms_function *function) {
  ms_tally *tally;
  HASH_FIND_PTR(meter->tallies[kinds], &function, tally);
  if (tally) return tally;
  tally = ms_allocate(sizeof *tally + function->facts->n_edges * sizeof *tally->counts);
  if (tally) {
    tally->function = function;
    HASH_ADD_PTR(meter->tallies[kinds], function, tally);
  }
  if (!tally || !tally->hh.tbl) {
    ms_release(tally);
    meter->incomplete |= kinds;
    return NULL;
  }
  function->source->users++;
  return tally;
}

static void add_slots(ms_meter *meter, const ms_slots *slots) {
  if (slots->function->source->standing == MS_PAST_THE_BOUND) {
    ms_overflow_add(meter, slots);
    return;
  }
  const uint32_t *edge_slots = slots->function->facts->edge_slots;
  ms_tally *tally = ms_meter_tally(meter, meter->owed, slots->function);
  for (size_t edge = 0, count = tally ? slots->function->facts->n_edges : 0; edge < count; edge++)
    tally->counts[edge] += ms_count_in(&slots->items[edge_slots[edge]]);
}

void ms_fold_slots(ms_state *state, ms_slots *slots) {
  const ms_facts *facts = slots->function->facts;
  ms_vm_complete_counts(slots, facts->inflows, facts->n_inflows);
  ms_meter *meter;
  DL_FOREACH (state->meters, meter)
    if (meter->owed) add_slots(meter, slots);
  DL_DELETE(state->used_slots, slots);
  slots->prev = NULL;
}

void ms_fold(ms_state *state) {
  ms_engine *engine = state->engine;
  ms_run_lock(state);
  for (ms_slots *slots; (slots = state->used_slots);) {
    ms_fold_slots(state, slots);
    const ms_facts *facts = slots->function->facts;
    for (size_t edge = 0; edge < facts->n_edges; edge++)
      slots->items[facts->edge_slots[edge]].word &= MS_SLOT_ARMING;
  }
  ms_meter *meter;
  DL_FOREACH (state->meters, meter)
    if (engine->missed_counts) meter->incomplete |= meter->owed;
  engine->missed_counts = false;
  ms_run_unlock(state);
  // Functions that run on must put their slots back on the list.
  ms_engine_renew(engine);
}

static void unlist(ms_state *state, ms_meter *meter) {
  DL_DELETE(state->meters, meter);
  meter->prev = NULL;
  meter->owed = 0;
}

void ms_meter_turn(ms_state *state, ms_meter *meter, uint32_t kinds, bool on) {
  meter->on = on ? meter->on | kinds : meter->on & ~kinds;
  meter->used |= meter->on;
  if (!meter->on || meter->prev) return;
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

static uint32_t kinds_counting(const ms_state *state, const ms_meter *meter) {
  return state->meter_pauses > 0 ? 0 : meter->on;
}

void ms_meters_settle(ms_state *state) {
  bool changed = false;
  ms_meter *meter, *next;
  DL_FOREACH (state->meters, meter)
    changed |= !meter->on || meter->owed != kinds_counting(state, meter);
  if (!changed) return;
  ms_run_lock(state);
  ms_fold(state);
  DL_FOREACH_SAFE (state->meters, meter, next) {
    meter->owed = kinds_counting(state, meter);
    if (!meter->on) unlist(state, meter);
  }
  ms_run_unlock(state);
}

// Empties one table. Its counts go on standing for the kinds in `kept`.
static void narrow(ms_state *state, ms_meter *meter, uint32_t kinds, uint32_t kept) {
  ms_tally *tally = meter->tallies[kinds];
  HASH_CLEAR(hh, meter->tallies[kinds]);
  for (ms_tally *next; tally; tally = next) {
    next = tally->hh.next;
    ms_tally *heir = kept ? ms_meter_tally(meter, kept, tally->function) : NULL;
    for (size_t edge = 0; heir && edge < tally->function->facts->n_edges; edge++)
      heir->counts[edge] += tally->counts[edge];
    ms_source_release(state, tally->function->source);
    ms_release(tally);
  }
}

void ms_meter_clear(ms_state *state, ms_meter *meter, uint32_t kinds) {
  ms_run_lock(state);
  if (meter->owed & kinds) ms_fold(state);
  for (uint32_t each = 1; each <= MS_TALLY_KINDS; each++)
    if (each & kinds) narrow(state, meter, each, each & ~kinds);
  meter->used = (meter->used & ~kinds) | meter->on;
  meter->incomplete &= ~kinds;
  ms_run_unlock(state);
}

void ms_meter_discard(ms_state *state, ms_meter *meter) {
  meter->on = 0;
  ms_run_lock(state);
  ms_meter_clear(state, meter, MS_TALLY_KINDS);
  if (meter->prev) unlist(state, meter);
  ms_run_unlock(state);
}
