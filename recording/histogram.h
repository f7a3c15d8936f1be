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
} ms_text_style;

#define MS_DEFAULT_TEXT_STYLE ((ms_text_style){.width = 80, .top = 10, .colour = false})

void ms_histogram_write(FILE *out, const ms_summary *summary, ms_text_style style);

#endif
