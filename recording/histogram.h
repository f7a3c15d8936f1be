// A summary as text for people.
#ifndef MS_RECORDING_HISTOGRAM_H
#define MS_RECORDING_HISTOGRAM_H

#include <stdbool.h>
#include <stdio.h>

#include "recording/summary.h"

typedef struct ms_text_style {
  unsigned width; // Columns to fit into.
  size_t top;     // Rows in each table.
  bool colour;
  bool all_opcodes; // The opcode table is whole, whatever `top` says.
  bool unicode;     // Bars may use block characters.
} ms_text_style;

#define MS_DEFAULT_TEXT_STYLE ((ms_text_style){.width = 80, .top = 10, .all_opcodes = true})

// A narrower width counts as this one.
enum { MS_MIN_TEXT_WIDTH = 20 };

void ms_histogram_write(FILE *out, const ms_summary *summary, ms_text_style style);

#endif
