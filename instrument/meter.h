// A meter is one consumer of the slots: a switch, a single call's count, or a command's whole run.
// The slots hold the counts made since the last fold, which adds them to each meter that was on.
#ifndef MS_INSTRUMENT_METER_H
#define MS_INSTRUMENT_METER_H

#include "instrument/sources.h"

// One meter's counts for one function, by edge.
typedef struct ms_tally {
  ms_function *function;
  UT_hash_handle hh;
  struct ms_tally *next_in_snapshot;
  uint32_t kinds;
  uint64_t counts[];
} ms_tally;

typedef struct ms_meter {
  struct ms_meter *prev, *next;
  uint32_t kinds; // What its counts stand for: a sum of a recording's Kind values.
  bool on;
  bool owed;       // The counts in the slots are its own.
  bool used;       // It has been on since it was last cleared.
  bool incomplete; // Memory ran out while it was on.
  ms_tally *tallies;
} ms_meter;

// Call ms_state_changed after this.
void ms_meter_turn(struct ms_state *state, ms_meter *meter, bool on);

// Finds or makes the tally of a function that has its facts. Returns NULL if memory ran out.
ms_tally *ms_meter_tally(ms_meter *meter, ms_function *function);

void ms_meter_clear(struct ms_state *state, ms_meter *meter);

// Turns a meter off and clears it, after which its memory may go.
void ms_meter_discard(struct ms_state *state, ms_meter *meter);

bool ms_meters_are_on(const struct ms_state *state);

// Makes the slots ready to count for the meters that are on now.
void ms_meters_settle(struct ms_state *state);

// Empties the slots into the meters: all of them, or one function's.
void ms_fold(struct ms_state *state);
void ms_fold_slots(struct ms_state *state, ms_slots *slots);

#endif
