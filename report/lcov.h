// Coverage as an LCOV tracefile.
#ifndef MS_REPORT_LCOV_H
#define MS_REPORT_LCOV_H

#include "report/format.h"

// Returns 0 or ENOMEM.
int ms_lcov_write(FILE *out, const ms_report *report);

#endif
