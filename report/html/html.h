// The report as one web page: the files of page/, and then the data that page/types.d.ts describes.
#ifndef MS_REPORT_HTML_HTML_H
#define MS_REPORT_HTML_HTML_H

#include "report/format.h"

// Returns 0, ENOMEM or EBADMSG.
int ms_html_write(FILE *out, const ms_report *report);

#endif
