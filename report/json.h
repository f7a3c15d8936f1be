// The report as JSON. docs/recording.md gives its shape.
#ifndef MS_REPORT_JSON_H
#define MS_REPORT_JSON_H

#include "report/document.h"
#include "report/format.h"

int ms_json_write(FILE *out, const ms_report *report);
void ms_summary_add_json(ms_document *doc, const ms_summary *summary);

#endif
