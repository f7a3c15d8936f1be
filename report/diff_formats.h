// A diff as text and as JSON. docs/ci.md shows both.
#ifndef MS_REPORT_DIFF_FORMATS_H
#define MS_REPORT_DIFF_FORMATS_H

#include "report/diff.h"
#include "report/document.h"
#include "report/format.h"

// Returns 0 or ENOMEM.
int ms_diff_write(FILE *out, const ms_report *report);
void ms_diff_add_json(ms_document *doc, const ms_diff *diff);

#endif
