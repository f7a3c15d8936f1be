// The formats that a recording can be rendered in.
#ifndef MS_REPORT_FORMAT_H
#define MS_REPORT_FORMAT_H

#include "recording/histogram.h"

// A recording, perhaps with its coverage; or a diff; or timings. The other parts are NULL.
typedef struct ms_report {
  const Ms__Recording *recording; // No source may stand twice in it.
  ms_text_style style;
  const char *mode; // Of the one profile to show, or NULL for all.
  bool annotate;
  bool wrap_listings; // The width is a real limit, so a listing's long lines are wrapped.
  const struct ms_coverage_report *coverage;
  const struct ms_diff *diff;
  const struct ms_overhead *overhead;
} ms_report;

// Whether there are histograms to show. A recording of nothing has empty ones.
bool ms_has_counters(const ms_report *report);

// The width at which long lines wrap, or SIZE_MAX.
size_t ms_wrapping_width(const ms_report *report);

typedef struct ms_format {
  const char *name;
  const char *ending;
  bool can_annotate;
  bool is_binary;
  bool is_streamed;    // It may be too large to render in memory first.
  bool names_files;    // Its readers open the sources, so they must be located.
  uint32_t kinds;      // A recording must hold one of these, unless there are none,
  const char *made_by; // and this command makes one that does.
  int (*write)(FILE *out, const ms_report *report); // Returns 0, ENOMEM or EBADMSG.
} ms_format;

// The default comes first, and an entry with no name last. The first ending that fits decides.
extern const ms_format ms_formats[];

// NULL if there is none.
const ms_format *ms_format_named(const char *name);

// The format that the path's ending stands for, or the default.
const ms_format *ms_format_for_path(const char *path);

// Renders into memory, so that a failure writes nothing anywhere. Returns 0, ENOMEM or EBADMSG.
// The caller frees `*text` either way.
int ms_render(const ms_format *format, const ms_report *report, char **text, size_t *size);

#endif
