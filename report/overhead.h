// Timings of one script under several set-ups, each against the first.
#ifndef MS_REPORT_OVERHEAD_H
#define MS_REPORT_OVERHEAD_H

#include "report/document.h"
#include "report/format.h"

typedef struct ms_overhead_row {
  const char *name, *label;
  uint64_t events; // 0 if it has none.
  double *seconds; // By round.
} ms_overhead_row;

typedef struct ms_overhead {
  ms_overhead_row *rows;
  size_t n_rows, n_rounds;
} ms_overhead;

enum { MS_FEWEST_DEFAULT_ROUNDS = 7, MS_MOST_DEFAULT_ROUNDS = 70 };

// As many rounds of this length as fit into ten seconds, within those bounds.
size_t ms_default_rounds(double seconds_per_round);

// Returns 0 or ENOMEM.
int ms_overhead_write(FILE *out, const ms_report *report);
void ms_overhead_add_json(ms_document *doc, const ms_overhead *overhead);

#endif
