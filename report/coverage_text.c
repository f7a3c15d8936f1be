#include "report/coverage_text.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "recording/number.h"
#include "report/coverage.h"
#include "report/draft.h"
#include "report/grid.h"

// The table

// A range runs on over lines that have no code.
static ms_text missed_ranges(const ms_covered_source *source, ms_arena *arena) {
  const ms_line_hits *lines = source->hits.lines;
  size_t count = source->hits.n_lines, room = (count + 1) * sizeof ", 4294967295", size = 0;
  char *text = ms_arena_take(arena, room);
  if (!text) return ms_text_of("");
  for (size_t i = 0; i < count; i++) {
    bool starts = i == 0 || lines[i - 1].hits > 0, ends = i + 1 == count || lines[i + 1].hits > 0;
    if (lines[i].hits > 0 || (!starts && !ends)) continue;
    const char *before = !starts ? "-" : size > 0 ? ", " : "";
    size += snprintf(text + size, room - size, "%s%u", before, lines[i].line);
  }
  return (ms_text){text, size};
}

static void add_figures(ms_grid *grid, const ms_fraction totals[MS_N_MEASURES]) {
  for (int i = 0; i < MS_N_MEASURES; i++)
    ms_grid_printf(grid, "%s", ms_percent_of(totals[i]).digits);
}

static int write_table(FILE *out, const ms_report *report) {
  const ms_coverage_report *coverage = report->coverage;
  ms_grid grid = {{"File", "Lines", "Branches", "Functions", "Missed lines"},
                  .ends_with_text = true};
  for (size_t i = 0; i < coverage->n_sources; i++) {
    const ms_covered_source *source = &coverage->sources[i];
    ms_grid_add_row(&grid, MS_PLAIN, ms_name_place(&source->named, 0, &grid.arena));
    add_figures(&grid, source->totals);
    ms_grid_add(&grid, missed_ranges(source, &grid.arena));
  }
  if (coverage->n_sources > 1) {
    ms_grid_add_row(&grid, MS_BOLD, ms_text_of("Total"));
    add_figures(&grid, coverage->totals);
  }
  return ms_grid_finish(&grid, out, report);
}

static void write_totals(ms_draft *draft, const ms_fraction totals[MS_N_MEASURES]) {
  for (int i = 0; i < MS_N_MEASURES; i++)
    fprintf(draft->line, "%s%s of %s %s", i ? ", " : "", ms_number_of(totals[i].covered).digits,
            ms_number_of(totals[i].total).digits, ms_measure_names[i]);
  ms_draft_show(draft, MS_BOLD, 0);
}

static void write_left_out(ms_draft *draft, const ms_coverage_report *coverage) {
  size_t files = coverage->n_other_files, chunks = coverage->n_other_chunks;
  if (files + chunks == 0) return;
  fputc('\n', draft->out);
  fputs("Left out: ", draft->line);
  if (files)
    fprintf(draft->line, "%s other file%s%s", ms_number_of(files).digits, ms_plural(files),
            chunks ? " and " : "");
  if (chunks)
    fprintf(draft->line, "%s string chunk%s", ms_number_of(chunks).digits, ms_plural(chunks));
  fputs(". --include chooses what is listed.", draft->line);
  ms_draft_show(draft, MS_FAINT, 0);
}

// The listings

typedef struct listing {
  ms_draft *draft;
  ms_coverage rest; // What is still to come.
  int hits_width, line_width;
} listing;

static bool is_partial(const ms_branch_hits *branch) {
  return branch->when_true == 0 || branch->when_false == 0;
}

static void list_branches(listing *list, size_t count, int margin) {
  for (size_t i = 0; i < count; i++) {
    const ms_branch_hits *branch = &list->rest.branches[i];
    if (!is_partial(branch)) continue;
    fprintf(list->draft->line, "%*s^ test %zu of %zu: true %s, false %s", margin, "", i + 1, count,
            ms_number_of(branch->when_true).digits, ms_number_of(branch->when_false).digits);
    ms_draft_show(list->draft, MS_ACCENT, margin);
  }
}

static void list_line(listing *list, unsigned number, ms_text text) {
  ms_coverage *rest = &list->rest;
  bool has_code = rest->n_lines > 0 && rest->lines->line == number, has_partial = false;
  bool is_missed = has_code && rest->lines->hits == 0;
  size_t n_branches = 0;
  for (; n_branches < rest->n_branches && rest->branches[n_branches].line <= number; n_branches++)
    has_partial |= is_partial(&rest->branches[n_branches]);
  int margin = fprintf(list->draft->line, "%c %*s  %*u  ",
                       is_missed     ? '!'
                       : has_partial ? '~'
                                     : ' ',
                       list->hits_width, has_code ? ms_number_of(rest->lines->hits).digits : "",
                       list->line_width, number);
  ms_draft_add(list->draft, text);
  ms_draft_show(list->draft, is_missed ? MS_ALARM : MS_PLAIN, margin);
  if (!is_missed) list_branches(list, n_branches, margin);
  rest->lines += has_code;
  rest->n_lines -= has_code;
  rest->branches += n_branches;
  rest->n_branches -= n_branches;
}

static void list_source(ms_draft *draft, const ms_covered_source *source) {
  uint64_t most_hits = 0;
  for (size_t i = 0; i < source->hits.n_lines; i++)
    most_hits = MAX(most_hits, source->hits.lines[i].hits);
  ms_lines lines = ms_lines_of(source->named.source);
  ms_text text;
  while (ms_lines_next(&lines, &text)) continue;
  listing list = {draft, source->hits,
                  (int)MAX(strlen(ms_number_of(most_hits).digits), strlen("Hits")),
                  ms_column_width(lines.number, "Line")};
  fputc('\n', draft->out);
  ms_draft_add_place(draft, &source->named, 0);
  fputs(": ", draft->line);
  write_totals(draft, source->totals);
  fprintf(draft->line, "  %*s  %*s", list.hits_width, "Hits", list.line_width, "Line");
  ms_draft_show(draft, MS_FAINT, 0);
  for (lines = ms_lines_of(source->named.source); ms_lines_next(&lines, &text);)
    list_line(&list, lines.number, text);
  while (list.rest.n_lines > 0) list_line(&list, list.rest.lines->line, ms_text_of(""));
}

int ms_coverage_write(FILE *out, const ms_report *report) {
  const ms_coverage_report *coverage = report->coverage;
  ms_draft draft;
  if (!ms_draft_open(&draft, out, report)) return ENOMEM;
  fputs("Covered ", draft.line);
  write_totals(&draft, coverage->totals);
  int error = write_table(out, report);
  write_left_out(&draft, coverage);
  for (size_t i = 0; report->annotate && i < coverage->n_sources; i++)
    list_source(&draft, &coverage->sources[i]);
  return ms_draft_close(&draft) ? error : ENOMEM;
}
