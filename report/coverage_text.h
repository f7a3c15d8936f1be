// Coverage as a table, and each source with its hits.
#ifndef MS_REPORT_COVERAGE_TEXT_H
#define MS_REPORT_COVERAGE_TEXT_H

#include "report/format.h"

// Returns 0 or ENOMEM.
int ms_coverage_write(FILE *out, const ms_report *report);

#endif
