// Instruction counts by function and line, in Callgrind's format.
#ifndef MS_REPORT_CALLGRIND_H
#define MS_REPORT_CALLGRIND_H

#include "report/format.h"

// Returns 0, ENOMEM or EBADMSG.
int ms_callgrind_write(FILE *out, const ms_report *report);

#endif
