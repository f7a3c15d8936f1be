#include "report/coverage.h"

#include <errno.h>

#include "recording/code.h"
#include "recording/number.h"

const char *const ms_measure_names[] = {"lines", "branches", "functions"};

bool ms_has_coverage(const Ms__Source *source) {
  for (size_t i = 0; i < source->n_functions; i++)
    if (ms_function_kinds(source->functions[i]) & MS__KIND__KIND_COVERAGE) return true;
  return false;
}

ms_number ms_percent_of(ms_fraction fraction) {
  ms_number text = {"-"};
  if (fraction.total == 0) return text;
  unsigned tenths = 1000 * fraction.covered / fraction.total;
  snprintf(text.digits, sizeof text.digits, "%u.%u%%", tenths / 10, tenths % 10);
  return text;
}

static void note(ms_coverage_report *report, ms_covered_source *source, ms_measure measure,
                 uint64_t hits) {
  source->totals[measure].covered += hits > 0;
  source->totals[measure].total++;
  report->totals[measure].covered += hits > 0;
  report->totals[measure].total++;
}

static void add_up(ms_coverage_report *report, ms_covered_source *source) {
  const ms_coverage *hits = &source->hits;
  for (size_t i = 0; i < hits->n_lines; i++) note(report, source, MS_LINES, hits->lines[i].hits);
  for (size_t i = 0; i < hits->n_branches; i++) {
    note(report, source, MS_BRANCHES, hits->branches[i].when_true);
    note(report, source, MS_BRANCHES, hits->branches[i].when_false);
  }
  for (size_t i = 0; i < hits->n_functions; i++)
    note(report, source, MS_FUNCTIONS, hits->functions[i].calls);
}

int ms_report_coverage(ms_coverage_report *report, const Ms__Recording *recording,
                       const ms_selection *selection, ms_arena *arena) {
  *report = (ms_coverage_report){
      .sources = ms_arena_take(arena, recording->n_sources * sizeof *report->sources)};
  const ms_named_source *named = ms_name_sources(recording, arena);
  if (!report->sources || !named) return ENOMEM;
  for (size_t i = 0; i < recording->n_sources; i++) {
    const Ms__Source *source = named[i].source;
    if (!ms_has_coverage(source)) continue;
    if (!ms_selects(selection, named[i].name.data, source->is_file)) {
      ++*(source->is_file ? &report->n_other_files : &report->n_other_chunks);
      continue;
    }
    ms_covered_source *listed = &report->sources[report->n_sources++];
    *listed = (ms_covered_source){.named = named[i]};
    int error = ms_cover(&listed->hits, source, recording->n_opcodes, arena);
    if (error) return error;
    add_up(report, listed);
  }
  return 0;
}
