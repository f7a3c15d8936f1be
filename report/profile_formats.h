// The writers of profiles. Each returns 0, ENOMEM or EBADMSG.
#ifndef MS_REPORT_PROFILE_FORMATS_H
#define MS_REPORT_PROFILE_FORMATS_H

#include "report/document.h"
#include "report/format.h"

int ms_profiles_write(FILE *out, const ms_report *report);
int ms_profiles_add_json(ms_document *doc, const ms_report *report);

// These write the report's first profile, or nothing if it has none.
int ms_pprof_write(FILE *out, const ms_report *report);
int ms_folded_write(FILE *out, const ms_report *report);

#endif
