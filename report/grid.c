#include "report/grid.h"

#include <errno.h>
#include <stdarg.h>
#include <sys/param.h>

#include "recording/number.h"
#include "recording/showing.h"

enum { GAP = 2, INDENT = 4, LEAST_TEXT_WIDTH = 14, WIDEST_LABEL = 60 };

typedef struct ms_grid_row {
  struct ms_grid_row *next;
  ms_look look;
  size_t n_cells;
  ms_text cells[MS_MAX_GRID_COLUMNS];
} row;

typedef struct layout {
  FILE *out;
  const ms_report *report;
  size_t n_aligned; // The label and the numbers.
  size_t widths[MS_MAX_GRID_COLUMNS];
} layout;

void ms_grid_add_row(ms_grid *grid, ms_look look, ms_text label) {
  row *added = ms_arena_array(&grid->arena, 1, sizeof *added);
  if (!added) return;
  *added = (row){.look = look, .n_cells = 1, .cells = {label}};
  *(grid->last ? &grid->last->next : &grid->first) = added;
  grid->last = added;
}

void ms_grid_add(ms_grid *grid, ms_text text) {
  if (!grid->arena.failed) grid->last->cells[grid->last->n_cells++] = text;
}

void ms_grid_add_rest(ms_grid *grid, size_t count, size_t top) {
  if (count > top)
    ms_grid_add_row(grid, MS_FAINT,
                    ms_text_printf(&grid->arena, "(%s more)", ms_number_of(count - top).digits));
}

static size_t width_of(ms_text text) {
  return ms_text_width(text, SIZE_MAX);
}

static void choose_widths(layout *plan, const row *heading) {
  for (const row *r = heading; r; r = r->next)
    for (size_t i = 1; i < MIN(r->n_cells, plan->n_aligned); i++)
      plan->widths[i] = MAX(plan->widths[i], width_of(r->cells[i]));
  size_t others = heading->n_cells > plan->n_aligned ? GAP + LEAST_TEXT_WIDTH : 0;
  for (size_t i = 1; i < plan->n_aligned; i++) others += GAP + plan->widths[i];
  size_t page = ms_wrapping_width(plan->report);
  size_t room = MIN(page > others ? page - others : 0, WIDEST_LABEL);
  plan->widths[0] = width_of(heading->cells[0]);
  for (const row *r = heading; r; r = r->next)
    if (width_of(r->cells[0]) <= room)
      plan->widths[0] = MAX(plan->widths[0], width_of(r->cells[0]));
}

static void write_text(const layout *plan, ms_text text, size_t column, size_t start) {
  size_t page = ms_wrapping_width(plan->report);
  if (start + MIN(width_of(text), LEAST_TEXT_WIDTH) > page) {
    fputc('\n', plan->out);
    column = 0;
    start = INDENT;
  }
  fprintf(plan->out, "%*s", (int)(start - column), "");
  ms_text_show_wrapped(plan->out, text, start, page);
}

static void write_row(const layout *plan, const row *r) {
  ms_text_style style = plan->report->style;
  if (r->look != MS_PLAIN) fputs(ms_look_code(style, r->look), plan->out);
  ms_text_show_wrapped(plan->out, r->cells[0], 0, ms_wrapping_width(plan->report));
  size_t column = width_of(r->cells[0]), end = plan->widths[0];
  if (column > end && r->n_cells > 1) {
    fputc('\n', plan->out);
    column = 0;
  }
  for (size_t i = 1; i < MIN(r->n_cells, plan->n_aligned); i++) {
    end += GAP + plan->widths[i];
    if (r->cells[i].size == 0) continue;
    fprintf(plan->out, "%*s", (int)(end - column), r->cells[i].data);
    column = end;
  }
  if (r->n_cells > plan->n_aligned && r->cells[plan->n_aligned].size > 0)
    write_text(plan, r->cells[plan->n_aligned], column, end + GAP);
  if (r->look != MS_PLAIN) fputs(ms_look_code(style, MS_PLAIN), plan->out);
  fputc('\n', plan->out);
}

int ms_grid_finish(ms_grid *grid, FILE *out, const ms_report *report) {
  int error = grid->arena.failed ? ENOMEM : 0;
  if (!error && grid->first) {
    row heading = {.next = grid->first, .look = MS_BOLD};
    for (; heading.n_cells < MS_MAX_GRID_COLUMNS && grid->headings[heading.n_cells];
         heading.n_cells++)
      heading.cells[heading.n_cells] = ms_text_of(grid->headings[heading.n_cells]);
    layout plan = {out, report, .n_aligned = heading.n_cells - grid->ends_with_text};
    choose_widths(&plan, &heading);
    fputc('\n', out);
    for (const row *r = &heading; r; r = r->next) write_row(&plan, r);
  }
  ms_arena_free(&grid->arena);
  return error;
}

__attribute__((format(printf, 3, 0))) static void
write_wrapped(FILE *out, const ms_report *report, const char *format, va_list arguments) {
  char line[256];
  vsnprintf(line, sizeof line, format, arguments);
  ms_text_show_wrapped(out, ms_text_of(line), 0, ms_wrapping_width(report));
}

void ms_write_headline(FILE *out, const ms_report *report, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs(ms_look_code(report->style, MS_BOLD), out);
  write_wrapped(out, report, format, arguments);
  fprintf(out, "%s\n", ms_look_code(report->style, MS_PLAIN));
  va_end(arguments);
}

void ms_write_sentence(FILE *out, const ms_report *report, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  write_wrapped(out, report, format, arguments);
  fputc('\n', out);
  va_end(arguments);
}
