#include "report/format.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "recording/file.h"
#include "report/annotate.h"
#include "report/callgrind.h"
#include "report/coverage_text.h"
#include "report/diff_formats.h"
#include "report/html/html.h"
#include "report/json.h"
#include "report/lcov.h"
#include "report/memory_stream.h"
#include "report/overhead.h"
#include "report/profile_formats.h"
#include "report/timeline_formats.h"

bool ms_has_counters(const ms_report *report) {
  const Ms__Recording *recording = report->recording;
  return recording && (recording->kinds == 0 || recording->kinds & MS_COUNTER_KINDS);
}

size_t ms_wrapping_width(const ms_report *report) {
  return report->wrap_listings ? MAX(report->style.width, MS_MIN_TEXT_WIDTH) : SIZE_MAX;
}

static int write_counters(FILE *out, const ms_report *report) {
  ms_summary *summary = ms_summarize(report->recording);
  if (!summary) return errno;
  ms_histogram_write(out, summary, report->style);
  ms_summary_free(summary);
  return report->annotate ? ms_annotate(out, report) : 0;
}

static int write_samples_and_spans(FILE *out, const ms_report *report) {
  bool has_profiles = report->recording->n_profiles > 0;
  bool follows = ms_has_counters(report) || report->coverage;
  if (has_profiles && follows) fputc('\n', out);
  int error = ms_profiles_write(out, report);
  if (error || report->recording->n_timelines == 0) return error;
  if (has_profiles || follows) fputc('\n', out);
  return ms_timelines_write(out, report);
}

static int write_text(FILE *out, const ms_report *report) {
  int error = ms_has_counters(report) ? write_counters(out, report) : 0;
  if (ms_has_counters(report) && report->coverage) fputc('\n', out);
  if (!error && report->coverage) error = ms_coverage_write(out, report);
  if (!error && report->recording) error = write_samples_and_spans(out, report);
  if (!error && report->diff) error = ms_diff_write(out, report);
  if (!error && report->overhead) error = ms_overhead_write(out, report);
  return error;
}

const ms_format ms_formats[] = {
    {"text", ".txt", .can_annotate = true, .write = write_text},
    {"chrome", ".trace.json", .is_streamed = true, .kinds = MS__KIND__KIND_TIMELINE,
     .made_by = "trace", .write = ms_chrome_write},
    {"json", ".json", .write = ms_json_write},
    {"html", ".html", .write = ms_html_write},
    {"lcov", ".info", .names_files = true, .kinds = MS__KIND__KIND_COVERAGE, .made_by = "cover",
     .write = ms_lcov_write},
    {"callgrind", ".callgrind", .kinds = MS__KIND__KIND_INSN, .made_by = "count",
     .write = ms_callgrind_write},
    {"pprof", ".pb.gz", .is_binary = true, .kinds = MS__KIND__KIND_PROFILE, .made_by = "profile",
     .write = ms_pprof_write},
    {"folded", ".folded", .kinds = MS__KIND__KIND_PROFILE, .made_by = "profile",
     .write = ms_folded_write},
    {0},
};

const ms_format *ms_format_named(const char *name) {
  for (const ms_format *format = ms_formats; format->name; format++)
    if (strcmp(format->name, name) == 0) return format;
  return NULL;
}

const ms_format *ms_format_for_path(const char *path) {
  size_t length = strlen(path);
  for (const ms_format *format = ms_formats; format->name; format++) {
    size_t ending = strlen(format->ending);
    if (ending <= length && strcasecmp(path + length - ending, format->ending) == 0) return format;
  }
  return ms_formats;
}

int ms_render(const ms_format *format, const ms_report *report, char **text, size_t *size) {
  *text = NULL;
  FILE *out = open_memstream(text, size);
  if (!out) return ENOMEM;
  int error = format->write(out, report);
  bool is_whole = ms_close_memory_stream(out, text);
  return error || is_whole ? error : ENOMEM;
}
