#include "recording/table.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "recording/code.h"
#include "recording/number.h"
#include "recording/showing.h"

enum { LABEL, COUNT, SHARE, FIRST_EXTRA, BAR = FIRST_EXTRA + MS_MAX_EXTRA_COLUMNS, N_COLUMNS };
enum { GAP = 2, SHARE_WIDTH = 6, MIN_TEXT = 16, USUAL_LABEL = 22, MIN_BAR = 8, MAX_BAR = 40 };

#define ELLIPSIS "..."

typedef struct layout {
  const ms_table *table;
  size_t n_shown;
  uint64_t total, largest, rest;
  size_t wanted[N_COLUMNS];
  size_t width[N_COLUMNS]; // 0 for a column that is left out.
} layout;

// One line of output. Blanks are held back until something follows them.
typedef struct pen {
  ms_page *page;
  size_t column, blanks;
} pen;

const char *ms_look_code(ms_text_style style, ms_look look) {
  static const char *const codes[] = {"\033[0m", "\033[1m", "\033[2m", "\033[36m", "\033[31m"};
  return style.colour ? codes[look] : "";
}

// The cells of a row

static ms_cell blank_cell(void) {
  return (ms_cell){.text = ms_text_of("")};
}

static ms_cell plain_cell(const char *text) {
  ms_cell cell = blank_cell();
  snprintf(cell.before, sizeof cell.before, "%s", text ? text : "");
  return cell;
}

static ms_cell share_cell(uint64_t count, uint64_t total) {
  double percent = total ? 100.0 * (double)count / (double)total : 0;
  if (percent < 0.05) return plain_cell("<0.1%");
  unsigned tenths = (unsigned)(20 * percent + 1) / 2; // Not %f, which follows the host's locale.
  ms_cell cell = blank_cell();
  snprintf(cell.before, sizeof cell.before, "%u.%u%%", tenths / 10, tenths % 10);
  return cell;
}

static ms_row row_at(const ms_table *table, size_t index) {
  ms_row row = {.label = blank_cell(), .extras = {blank_cell(), blank_cell()}};
  table->describe(table->rows, index, &row);
  return row;
}

// Lines of a table are its heading (0), the rows shown (from 1), and perhaps one for the rest.
static size_t count_lines(const layout *plan) {
  return 1 + plan->n_shown + (plan->n_shown < plan->table->n_rows);
}

// Fills in the cells of a line, and returns the count that its bar shows.
static uint64_t fill_cells(const layout *plan, size_t line, ms_cell cells[BAR]) {
  const ms_table *table = plan->table;
  bool is_row = line >= 1 && line <= plan->n_shown;
  ms_row row = is_row ? row_at(table, line - 1) : (ms_row){blank_cell(), .count = plan->rest};
  if (line > plan->n_shown)
    snprintf(row.label.before, sizeof row.label.before, ELLIPSIS " %s more",
             ms_number_of(table->n_rows - plan->n_shown).digits);
  cells[LABEL] = line ? row.label : plain_cell(table->heading);
  cells[COUNT] = plain_cell(line ? ms_number_of(row.count).digits : "Count");
  cells[SHARE] = line ? share_cell(row.count, plan->total) : plain_cell("Share");
  for (size_t i = 0; i < MS_MAX_EXTRA_COLUMNS; i++)
    cells[FIRST_EXTRA + i] =
        is_row ? row.extras[i] : plain_cell(line ? "" : table->extras[i].heading);
  return is_row ? row.count : 0;
}

static size_t cell_width(const ms_cell *cell, size_t limit) {
  return strlen(cell->before) + ms_text_width(cell->text, limit) + strlen(cell->after);
}

// Choosing the columns and their widths

static bool is_number(const layout *plan, size_t column) {
  if (column >= FIRST_EXTRA && column < BAR)
    return plan->table->extras[column - FIRST_EXTRA].is_number;
  return column == COUNT || column == SHARE;
}

static void measure(layout *plan, const ms_page *page) {
  for (size_t i = 0; i < plan->table->n_rows; i++) {
    const ms_table *table = plan->table;
    uint64_t count = table->count ? table->count(table->rows, i) : row_at(table, i).count;
    plan->total = ms_add_counts(plan->total, count);
    plan->largest = MAX(plan->largest, count);
    if (i >= plan->n_shown) plan->rest = ms_add_counts(plan->rest, count);
  }
  plan->wanted[COUNT] = page->count_width;
  plan->wanted[SHARE] = SHARE_WIDTH;
  plan->wanted[BAR] = plan->table->has_bars ? MAX_BAR : 0;
  for (size_t line = 0; line < count_lines(plan); line++) {
    ms_cell cells[BAR];
    fill_cells(plan, line, cells);
    for (size_t i = 0; i < BAR; i++) {
      size_t width = cell_width(&cells[i], page->style.width);
      plan->wanted[i] = MAX(plan->wanted[i], width);
    }
  }
}

static size_t line_width(const layout *plan) {
  size_t width = plan->width[LABEL];
  for (size_t i = COUNT; i < N_COLUMNS; i++)
    if (plan->width[i]) width += GAP + plan->width[i];
  return width;
}

static void widen(layout *plan, size_t column, size_t goal, size_t page_width) {
  size_t used = line_width(plan), *width = &plan->width[column];
  if (*width > 0 && *width < goal && used < page_width)
    *width += MIN(goal - *width, page_width - used);
}

// Starts from the least that each column can do with, drops columns from the right until that
// fits, and then hands out what is left. Numbers are never cut.
static void fit(layout *plan, size_t page_width) {
  for (size_t i = 0; i < N_COLUMNS; i++) {
    size_t least = i == BAR ? MIN_BAR : MIN_TEXT;
    plan->width[i] = is_number(plan, i) ? plan->wanted[i] : MIN(plan->wanted[i], least);
  }
  for (size_t i = BAR; i > COUNT && line_width(plan) > page_width; i--) plan->width[i] = 0;
  while (line_width(plan) > page_width && plan->width[LABEL] > 1) plan->width[LABEL]--;

  widen(plan, LABEL, MIN(plan->wanted[LABEL], page_width / 2), page_width);
  for (size_t i = FIRST_EXTRA; i < BAR; i++) widen(plan, i, plan->wanted[i], page_width);
  widen(plan, LABEL, MAX(plan->wanted[LABEL], USUAL_LABEL), page_width);
  widen(plan, BAR, MAX_BAR, page_width);
}

// Writing

static void flush_blanks(pen *p) {
  fprintf(p->page->out, "%*s", (int)p->blanks, "");
  p->blanks = 0;
}

static void skip_to(pen *p, size_t column) {
  p->blanks += column - p->column;
  p->column = column;
}

static void put(pen *p, ms_text text, size_t end) {
  text = ms_text_head(text, end - p->column);
  if (text.size > 0) flush_blanks(p);
  ms_text_show(p->page->out, text);
  p->column += ms_text_width(text, SIZE_MAX);
}

static size_t room_before(const pen *p, size_t end, size_t reserved) {
  return end - p->column > reserved ? end - p->column - reserved : 0;
}

static void put_note(pen *p, const ms_cell *cell, size_t end) {
  ms_page *page = p->page;
  if (!page->notes || !page->note_of_source) return;
  size_t *note = &page->note_of_source[cell->source_index];
  if (*note == 0) {
    page->notes[page->n_notes] = cell->text;
    *note = ++page->n_notes;
  }
  char mark[32];
  snprintf(mark, sizeof mark, "[%zu]", *note);
  put(p, ms_text_of(mark), end);
}

static void put_short_source(pen *p, const ms_cell *cell, size_t end) {
  put_note(p, cell, end);
  put(p, ms_text_of(ELLIPSIS), end);
  ms_text tail = ms_text_tail(cell->text, room_before(p, end, strlen(cell->after)));
  const char *slash = memchr(tail.data, '/', tail.size);
  put(p, slash ? ms_text_after(tail, slash - tail.data) : tail, end);
}

static void put_cell(pen *p, const ms_cell *cell, size_t end) {
  bool fits = p->column + cell_width(cell, end + 1) <= end;
  if (fits) {
    put(p, ms_text_of(cell->before), end);
    put(p, cell->text, end);
  } else if (cell->names_source) {
    put_short_source(p, cell, end);
  } else {
    size_t cut = p->column + room_before(p, end, strlen(ELLIPSIS) + strlen(cell->after));
    put(p, ms_text_of(cell->before), cut);
    put(p, cell->text, cut);
    put(p, ms_text_of(ELLIPSIS), end);
  }
  put(p, ms_text_of(cell->after), end);
}

static void put_bar(pen *p, const layout *plan, uint64_t count) {
  static const char *const partial_blocks[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  ms_text_style style = p->page->style;
  size_t eighths = (size_t)((double)count / (double)plan->largest * 8 * (double)plan->width[BAR]);
  if (!style.unicode) eighths = (eighths + 4) / 8 * 8;
  if (eighths == 0) return;
  flush_blanks(p);
  fputs(ms_look_code(style, MS_ACCENT), p->page->out);
  for (size_t i = 0; i < eighths / 8; i++) fputs(style.unicode ? "█" : "#", p->page->out);
  fprintf(p->page->out, "%s%s", partial_blocks[eighths % 8], ms_look_code(style, MS_PLAIN));
}

static void put_line(ms_page *page, const layout *plan, size_t line) {
  ms_cell cells[BAR];
  uint64_t count = fill_cells(plan, line, cells);
  ms_look look = line == 0 ? MS_BOLD : line > plan->n_shown ? MS_FAINT : MS_PLAIN;
  if (look != MS_PLAIN) fputs(ms_look_code(page->style, look), page->out);
  pen p = {.page = page};
  for (size_t i = 0; i < BAR; i++) {
    if (plan->width[i] == 0) continue;
    size_t end = p.column + plan->width[i];
    if (is_number(plan, i)) skip_to(&p, end - strlen(cells[i].before));
    put_cell(&p, &cells[i], end);
    skip_to(&p, end + GAP);
  }
  if (count > 0) put_bar(&p, plan, count);
  if (look != MS_PLAIN) fputs(ms_look_code(page->style, MS_PLAIN), page->out);
  fputc('\n', page->out);
}

ms_page ms_page_open(FILE *out, ms_text_style style, size_t n_sources) {
  // Without memory for the notes, a shortened name simply has none.
  return (ms_page){.out = out,
                   .style = style,
                   .note_of_source = calloc(n_sources + 1, sizeof(size_t)),
                   .notes = calloc(n_sources + 1, sizeof(ms_text))};
}

void ms_page_add_table(ms_page *page, const ms_table *table) {
  if (table->n_rows == 0) return;
  layout plan = {.table = table, .n_shown = MIN(table->top, table->n_rows)};
  measure(&plan, page);
  fit(&plan, page->style.width);
  fputc('\n', page->out);
  for (size_t line = 0; line < count_lines(&plan); line++) put_line(page, &plan, line);
}

void ms_page_close(ms_page *page) {
  if (page->n_notes > 0) fputc('\n', page->out);
  for (size_t i = 0; i < page->n_notes; i++) {
    int indent = fprintf(page->out, "[%zu] ", i + 1);
    ms_text_show_wrapped(page->out, page->notes[i], MAX(indent, 0), page->style.width);
    fputc('\n', page->out);
  }
  free(page->note_of_source);
  free(page->notes);
}
