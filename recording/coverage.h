// The line, branch and function coverage that follows from one source's edge counts.
#ifndef MS_RECORDING_COVERAGE_H
#define MS_RECORDING_COVERAGE_H

#include "recording/source.h"

typedef struct ms_line_hits {
  unsigned line;
  uint64_t hits;
} ms_line_hits;

// One comparison or truth test.
typedef struct ms_branch_hits {
  unsigned line;
  uint64_t when_true, when_false;
} ms_branch_hits;

typedef struct ms_function_hits {
  ms_text name;
  unsigned line;
  uint64_t calls;
} ms_function_hits;

// Each list is in order of line, and holds all that could run, with the main chunk left out of
// `functions`. What luacov's comments disable is left out of all three.
typedef struct ms_coverage {
  ms_line_hits *lines;
  ms_branch_hits *branches;
  ms_function_hits *functions;
  size_t n_lines, n_branches, n_functions;
} ms_coverage;

// Uses the functions that have a tally of KIND_COVERAGE. Returns 0, ENOMEM or EBADMSG.
int ms_cover(ms_coverage *coverage, const Ms__Source *source, size_t n_opcodes, ms_arena *arena);

#endif
