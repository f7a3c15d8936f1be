// Each source with counts per line, and then its functions' bytecode with counts per instruction.
#ifndef MS_REPORT_ANNOTATE_H
#define MS_REPORT_ANNOTATE_H

#include "report/format.h"

// Returns 0, ENOMEM or EBADMSG.
int ms_annotate(FILE *out, const ms_report *report);

#endif
