// What changed between the instruction counts of two recordings.
#ifndef MS_REPORT_DIFF_H
#define MS_REPORT_DIFF_H

#include "recording/code.h"
#include "recording/source.h"

enum { MS_OLD, MS_NEW, MS_N_SIDES };

typedef struct ms_counted_function {
  const Ms__Function *function;
  const ms_named_source *source;
  ms_text name;
  uint64_t calls, instructions;
  uint64_t shape; // A hash of its code, without lines.
} ms_counted_function;

// One recording: its functions that ran, and its totals.
typedef struct ms_diff_side {
  const Ms__Recording *recording;
  ms_counted_function *functions;
  size_t n_functions;
  uint64_t instructions, by_opcode[MS_MAX_OPCODES];
} ms_diff_side;

typedef struct ms_change {
  uint64_t counts[MS_N_SIDES];
  ms_text name;
  // NULL on a side where the function did not run, and for an opcode.
  const ms_counted_function *functions[MS_N_SIDES];
} ms_change;

// The lists hold what changed, with the largest change first.
typedef struct ms_diff {
  const ms_diff_side *sides;
  ms_change total;
  ms_change *functions, *opcodes;
  size_t n_functions, n_opcodes;
} ms_diff;

// Returns 0, ENOMEM or EBADMSG.
int ms_diff_count(ms_diff_side *side, const Ms__Recording *recording, ms_arena *arena);

// Returns false if memory runs out.
bool ms_diff_compare(ms_diff *diff, const ms_diff_side sides[MS_N_SIDES], ms_arena *arena);

// How far the counts are apart, and the growth in percent, which from nothing is infinite.
uint64_t ms_change_size(const ms_change *change);
double ms_change_percent(const ms_change *change);

// The function as it is now, or as it was if it is gone.
static inline const ms_counted_function *ms_changed_function(const ms_change *change) {
  return change->functions[MS_NEW] ?: change->functions[MS_OLD];
}

#endif
