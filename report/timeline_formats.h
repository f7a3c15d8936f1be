// The writers of timelines. Each returns 0, ENOMEM or EBADMSG.
#ifndef MS_REPORT_TIMELINE_FORMATS_H
#define MS_REPORT_TIMELINE_FORMATS_H

#include "report/document.h"
#include "report/format.h"

int ms_timelines_write(FILE *out, const ms_report *report);
// JavaScript would round a 64-bit tag that is not text.
int ms_timelines_add_json(ms_document *doc, const ms_report *report, bool tags_as_text);
int ms_chrome_write(FILE *out, const ms_report *report);

#endif
