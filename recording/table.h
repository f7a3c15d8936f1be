// Tables of counts that fit a terminal: a label, a count, its share, and some further columns.
#ifndef MS_RECORDING_TABLE_H
#define MS_RECORDING_TABLE_H

#include "recording/histogram.h"
#include "recording/source.h"

enum { MS_MAX_EXTRA_COLUMNS = 2 };

// A table, or several, on its way out.
typedef struct ms_page {
  FILE *out;
  ms_text_style style;
  size_t count_width; // The least that a column of counts takes, so that the tables line up.
  // Source names that had to be shortened are numbered, and given in full at the end.
  size_t *note_of_source; // By source index. 0 for none.
  ms_text *notes;
  size_t n_notes;
} ms_page;

// Shown as `before`, `text` and `after`. Only `text` is shortened: at its end, or if it names a
// source, at its start.
typedef struct ms_cell {
  char before[72];
  ms_text text;
  char after[MS_PLACE_SUFFIX_SIZE];
  bool names_source;
  unsigned source_index;
} ms_cell;

typedef struct ms_row {
  ms_cell label;
  uint64_t count;
  ms_cell extras[MS_MAX_EXTRA_COLUMNS];
} ms_row;

typedef struct ms_table {
  const char *heading;
  struct {
    const char *heading; // NULL if there is no such column.
    bool is_number;
  } extras[MS_MAX_EXTRA_COLUMNS];
  bool has_bars;
  const void *rows; // Largest count first.
  size_t n_rows, top;
  void (*describe)(const void *rows, size_t index, ms_row *row);
  // A row's count alone, which spares describing the rows that are not shown. May be NULL.
  uint64_t (*count)(const void *rows, size_t index);
} ms_table;

typedef enum ms_look { MS_PLAIN, MS_BOLD, MS_FAINT, MS_ACCENT, MS_ALARM } ms_look;

// The sequence that switches to `look`, or "" without colour.
const char *ms_look_code(ms_text_style style, ms_look look);

ms_page ms_page_open(FILE *out, ms_text_style style, size_t n_sources);
void ms_page_add_table(ms_page *page, const ms_table *table);
void ms_page_close(ms_page *page);

#endif
