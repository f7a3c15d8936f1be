// The sources that a coverage report lists, and their totals.
#ifndef MS_REPORT_COVERAGE_H
#define MS_REPORT_COVERAGE_H

#include "recording/coverage.h"
#include "recording/number.h"
#include "report/selection.h"

typedef enum ms_measure { MS_LINES, MS_BRANCHES, MS_FUNCTIONS, MS_N_MEASURES } ms_measure;

// "lines", "branches" and "functions".
extern const char *const ms_measure_names[MS_N_MEASURES];

typedef struct ms_fraction {
  uint64_t covered, total;
} ms_fraction;

typedef struct ms_covered_source {
  ms_named_source named;
  ms_coverage hits;
  ms_fraction totals[MS_N_MEASURES];
  // For the formats that name files. The caller may set these from what is on its disk.
  const char *path; // Where this very version is, or NULL.
  bool is_stale;    // Another version in the report is the one there.
} ms_covered_source;

typedef struct ms_coverage_report {
  ms_covered_source *sources; // In order of name.
  size_t n_sources;
  size_t n_other_files, n_other_chunks; // That the selection left out.
  ms_fraction totals[MS_N_MEASURES];
} ms_coverage_report;

// Returns 0, ENOMEM or EBADMSG.
int ms_report_coverage(ms_coverage_report *report, const Ms__Recording *recording,
                       const ms_selection *selection, ms_arena *arena);

bool ms_has_coverage(const Ms__Source *source);

// "85.7%", rounded down so that only all is "100.0%". "-" if there is nothing to cover.
ms_number ms_percent_of(ms_fraction fraction);

#endif
