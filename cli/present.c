#include "cli/present.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cli/deliver.h"
#include "cli/message.h"
#include "cli/progress.h"
#include "cli/project.h"
#include "cli/unloaded.h"
#include "recording/number.h"
#include "report/gaps.h"
#include "report/profile_figures.h"

enum { REFUSED = ECANCELED };

static int out_of_memory(void) {
  ms_complain("cannot write the report: %s", strerror(ENOMEM));
  return ENOMEM;
}

static bool has_what_is_asked(const ms_options *options, uint32_t kinds) {
  const ms_format *format = options->format;
  bool asks_coverage = options->include || options->exclude || options->fail_under.text;
  if (format->kinds && !(kinds & format->kinds))
    ms_complain("the %s format needs a recording made by 'moonscope %s'", format->name,
                format->made_by);
  else if (asks_coverage && !(kinds & MS__KIND__KIND_COVERAGE))
    ms_complain("--include, --exclude and --fail-under need a recording made by 'moonscope cover'");
  else
    return true;
  return false;
}

static bool has_profile_asked(const ms_options *options, const Ms__Recording *recording) {
  const ms_report report = {.recording = recording, .mode = options->mode_name};
  if (options->mode_name && !ms_next_profile(&report, &(size_t){0}))
    ms_complain("there is no %s profile in the recording", options->mode_name);
  else if (!options->mode_name && options->format->kinds == MS__KIND__KIND_PROFILE &&
           recording->n_profiles > 1)
    ms_complain("the %s format holds one profile, and there are several; choose with --mode",
                options->format->name);
  else
    return true;
  return false;
}

static bool passes_gate(ms_limit least, ms_fraction lines, size_t n_broken_files, bool has_gaps) {
  double percent = lines.total ? 100 * (double)lines.covered / (double)lines.total : 0;
  if (!least.text || (percent >= least.percent && n_broken_files == 0 && !has_gaps)) return true;
  if (has_gaps)
    ms_complain("the recording is incomplete, so --fail-under %s is not met", least.text);
  else if (n_broken_files > 0)
    ms_complain("an included file does not compile, so --fail-under %s is not met", least.text);
  else if (lines.total == 0)
    ms_complain("no line is listed, so --fail-under %s is not met", least.text);
  else
    ms_complain("line coverage is %s (%s of %s), which is below --fail-under %s",
                ms_percent_of(lines).digits, ms_number_of(lines.covered).digits,
                ms_number_of(lines.total).digits, least.text);
  return false;
}

// Among several globs, a mistyped one would otherwise leave its files out unnoticed.
static void complain_of_idle_globs(const ms_selection *selection,
                                   const ms_coverage_report *coverage) {
  for (const ms_glob *glob = selection->include; glob; glob = glob->next) {
    const ms_selection alone = {&(ms_glob){glob->pattern, NULL}, NULL, selection->folder, NULL};
    size_t i = 0;
    for (; i < coverage->n_sources; i++) {
      const ms_named_source *named = &coverage->sources[i].named;
      if (ms_selects(&alone, named->name.data, named->source->is_file)) break;
    }
    if (i == coverage->n_sources) ms_complain("--include %s lists nothing", glob->pattern);
  }
}

static int present_with_coverage(const ms_options *options, ms_merge *merge, const char *script,
                                 int default_fd, ms_arena *arena) {
  char script_path[PATH_MAX];
  const char *folder = ms_find_project(&merge->sum, arena);
  ms_selection selection = {ms_with_real_globs(options->include, folder, arena),
                            ms_with_real_globs(options->exclude, folder, arena), folder,
                            script ? realpath(script, script_path) : NULL};
  size_t n_broken = 0;
  if (selection.include && !ms_add_unloaded(merge, &selection, &n_broken)) return REFUSED;
  ms_progress("Working out the coverage");
  ms_coverage_report coverage;
  ms_report report = {.recording = ms_merge_result(merge), .coverage = &coverage};
  int error = report.recording ? ms_report_coverage(&coverage, report.recording, &selection, arena)
                               : ENOMEM;
  if (error) return error == ENOMEM ? out_of_memory() : error;
  if (coverage.n_sources > 0) complain_of_idle_globs(&selection, &coverage);
  const ms_covered_source *stale =
      options->format->names_files ? ms_locate_sources(&coverage, selection.folder, arena) : NULL;
  if (arena->failed) return out_of_memory();
  if (stale)
    ms_complain("where several versions of a file ran, such as %s, only the one on disk is written",
                stale->named.name.data);
  if (options->format->names_files && coverage.n_sources == 0)
    ms_complain("the report is empty: no file is listed; --include chooses what is");
  error = ms_deliver(options, report, default_fd);
  if (error) return error;
  bool has_gaps = ms_gaps_of(report.recording).count > 0;
  return passes_gate(options->fail_under, coverage.totals[MS_LINES], n_broken, has_gaps) ? 0
                                                                                         : REFUSED;
}

int ms_present(const ms_options *options, ms_merge *merge, const char *script, int default_fd) {
  const Ms__Recording *recording = ms_merge_result(merge);
  if (!recording) return out_of_memory();
  if (!has_what_is_asked(options, recording->kinds) || !has_profile_asked(options, recording))
    return REFUSED;
  if (!(recording->kinds & MS__KIND__KIND_COVERAGE))
    return ms_deliver(options, (ms_report){.recording = recording}, default_fd);
  ms_arena arena = {0};
  int error = present_with_coverage(options, merge, script, default_fd, &arena);
  ms_arena_free(&arena);
  return error;
}
