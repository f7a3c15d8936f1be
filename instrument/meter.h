// A meter is one consumer of the slots: a state's switches, a single call's count, or a command's
// whole run. The slots hold the counts made since the last fold, which adds them to each meter that
// was on. Here, `kinds` is a sum of a recording's Kind values.
#ifndef MS_INSTRUMENT_METER_H
#define MS_INSTRUMENT_METER_H

#include "instrument/sources.h"
#include "recording/file.h"

// One function's counts, by edge, from while exactly one set of a meter's kinds was on.
typedef struct ms_tally {
  ms_function *function;
  UT_hash_handle hh;
  uint64_t counts[];
} ms_tally;

typedef struct ms_meter {
  struct ms_meter *prev, *next;
  uint32_t on;
  uint32_t owed;                         // The kinds that the counts in the slots stand for.
  uint32_t used;                         // Those that have been on since they were last cleared.
  uint32_t incomplete;                   // Those that were on when memory ran out.
  ms_tally *tallies[MS_TALLY_KINDS + 1]; // By kinds.
} ms_meter;

// Call ms_state_changed after this.
void ms_meter_turn(struct ms_state *state, ms_meter *meter, uint32_t kinds, bool on);

// Finds or makes the tally of a function that has its facts. If memory runs out, it returns NULL
// and the kinds are incomplete.
ms_tally *ms_meter_tally(ms_meter *meter, uint32_t kinds, ms_function *function);

void ms_meter_clear(struct ms_state *state, ms_meter *meter, uint32_t kinds);

// Turns a meter off and clears it, after which its memory may go.
void ms_meter_discard(struct ms_state *state, ms_meter *meter);

bool ms_meters_are_on(const struct ms_state *state);

// Makes the slots ready to count for the meters that are on now.
void ms_meters_settle(struct ms_state *state);

// Empties the slots into the meters.
void ms_fold(struct ms_state *state);

// Adds one function's slots to the meters, after which they are good only for freeing.
void ms_fold_slots(struct ms_state *state, ms_slots *slots);

#endif
