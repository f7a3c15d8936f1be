// A text table that cuts nothing: a label, numbers, and perhaps some text at the end.
// A label that is too long gets a line of its own, and the text wraps.
#ifndef MS_REPORT_GRID_H
#define MS_REPORT_GRID_H

#include "recording/table.h"
#include "report/format.h"

enum { MS_MAX_GRID_COLUMNS = 8 };

// Set the first two, and leave the rest at zero. A failed allocation shows when it is finished.
typedef struct ms_grid {
  const char *headings[MS_MAX_GRID_COLUMNS];
  bool ends_with_text;
  struct ms_grid_row *first, *last;
  ms_arena arena;
} ms_grid;

// Starts a row, and then adds its next cell. Texts must last until the grid is finished.
void ms_grid_add_row(ms_grid *grid, ms_look look, ms_text label);
void ms_grid_add(ms_grid *grid, ms_text text);
#define ms_grid_printf(grid, ...) ms_grid_add(grid, ms_text_printf(&(grid)->arena, __VA_ARGS__))

// Ends a grid that shows the first `top` of `count` rows with how many it leaves out, if any.
void ms_grid_add_rest(ms_grid *grid, size_t count, size_t top);

// Writes it after a blank line, unless it has no rows, and frees it. Returns 0 or ENOMEM.
int ms_grid_finish(ms_grid *grid, FILE *out, const ms_report *report);

// One short line in bold.
__attribute__((format(printf, 3, 4))) void ms_write_headline(FILE *out, const ms_report *report,
                                                             const char *format, ...);

// The same, in plain type.
__attribute__((format(printf, 3, 4))) void ms_write_sentence(FILE *out, const ms_report *report,
                                                             const char *format, ...);

#endif
