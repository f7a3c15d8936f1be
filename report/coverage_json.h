// The "coverage" key of the JSON report. docs/cover.md gives its shape.
#ifndef MS_REPORT_COVERAGE_JSON_H
#define MS_REPORT_COVERAGE_JSON_H

#include "report/coverage.h"
#include "report/document.h"

void ms_coverage_add_json(ms_document *doc, const ms_coverage_report *coverage, bool with_hits);
void ms_hits_add_json(ms_document *doc, json_object *parent, const ms_coverage *hits);

#endif
