#include "report/lcov.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "recording/path.h"
#include "recording/showing.h"
#include "report/coverage.h"
#include "report/names.h"

// Readers open every source. A chunk that a program's own loader named after a file may be one.
static bool stands_for_file(const ms_named_source *named) {
  return named->source->is_file || ms_is_lua_name(named->name);
}

// A real path keeps its bytes, so that it can be opened. Readers sum the records of one path, so
// versions that are not on the disk keep their numbers.
static void write_path(FILE *out, const ms_covered_source *source) {
  char suffix[MS_PLACE_SUFFIX_SIZE];
  ms_place_suffix(suffix, source->path ? 0 : source->named.variant, 0);
  fputs("SF:", out);
  if (source->path && !strpbrk(source->path, "\n\r"))
    fputs(source->path, out);
  else
    ms_text_show(out, source->named.name);
  fprintf(out, "%s\n", suffix);
}

// A comma would end the name.
static void write_function_name(FILE *out, ms_text name) {
  for (const char *comma; (comma = memchr(name.data, ',', name.size));) {
    ms_text_show(out, (ms_text){name.data, comma - name.data});
    fputs("\\x2C", out);
    name = ms_text_after(name, comma + 1 - name.data);
  }
  ms_text_show(out, name);
  fputc('\n', out);
}

static bool write_functions(FILE *out, const ms_coverage *hits, bool as_calls) {
  ms_names names = {0};
  for (size_t i = 0; i < hits->n_functions; i++) {
    const ms_function_hits *function = &hits->functions[i];
    if (as_calls)
      fprintf(out, "FNDA:%" PRIu64 ",", function->calls);
    else
      fprintf(out, "FN:%u,", function->line);
    write_function_name(out, ms_unique_name(&names, function->name));
  }
  return ms_forget_names(&names);
}

// Each test on a line is a block, whose branch 0 is true. "-" says that the test never ran.
static void write_branches(FILE *out, const ms_coverage *hits) {
  size_t block = 0;
  for (size_t i = 0; i < hits->n_branches; i++) {
    const ms_branch_hits *test = &hits->branches[i];
    block = i > 0 && test[-1].line == test->line ? block + 1 : 0;
    const uint64_t counts[] = {test->when_true, test->when_false};
    for (int branch = 0; branch < 2; branch++) {
      fprintf(out, "BRDA:%u,%zu,%d,", test->line, block, branch);
      if (test->when_true || test->when_false)
        fprintf(out, "%" PRIu64 "\n", counts[branch]);
      else
        fputs("-\n", out);
    }
  }
}

static void write_totals(FILE *out, const char *prefix, ms_fraction totals) {
  fprintf(out, "%sF:%" PRIu64 "\n%sH:%" PRIu64 "\n", prefix, totals.total, prefix, totals.covered);
}

static bool write_record(FILE *out, const ms_covered_source *source) {
  const ms_coverage *hits = &source->hits;
  fputs("TN:\n", out);
  write_path(out, source);
  if (!write_functions(out, hits, false) || !write_functions(out, hits, true)) return false;
  write_totals(out, "FN", source->totals[MS_FUNCTIONS]);
  write_branches(out, hits);
  write_totals(out, "BR", source->totals[MS_BRANCHES]);
  for (size_t i = 0; i < hits->n_lines; i++)
    fprintf(out, "DA:%u,%" PRIu64 "\n", hits->lines[i].line, hits->lines[i].hits);
  write_totals(out, "L", source->totals[MS_LINES]);
  fputs("end_of_record\n", out);
  return true;
}

int ms_lcov_write(FILE *out, const ms_report *report) {
  for (size_t i = 0; i < report->coverage->n_sources; i++) {
    const ms_covered_source *source = &report->coverage->sources[i];
    if (source->hits.n_lines == 0 || source->is_stale || !stands_for_file(&source->named)) continue;
    if (!write_record(out, source)) return ENOMEM;
  }
  return 0;
}
