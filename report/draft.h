// A line of a listing, put together from any bytes before it is shown safely.
#ifndef MS_REPORT_DRAFT_H
#define MS_REPORT_DRAFT_H

#include "recording/table.h"
#include "report/format.h"

typedef struct ms_draft {
  FILE *line; // Write to this.
  FILE *out;
  const ms_report *report;
  char *text;
  size_t size;
} ms_draft;

// These return false if memory ran out. A draft stays in place while it is open.
bool ms_draft_open(ms_draft *draft, FILE *out, const ms_report *report);
bool ms_draft_close(ms_draft *draft);

void ms_draft_add(ms_draft *draft, ms_text text);
void ms_draft_add_place(ms_draft *draft, const ms_named_source *source, unsigned line);

// Shows the line and empties it. Its first `margin` bytes are numbers, which wrapped text avoids
// if there is room.
void ms_draft_show(ms_draft *draft, ms_look look, size_t margin);

// The width of a column of plain numbers up to `largest`.
int ms_column_width(uint64_t largest, const char *heading);

#endif
