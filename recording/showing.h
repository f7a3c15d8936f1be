// Showing any bytes safely, as UTF-8 or on a terminal.
#ifndef MS_RECORDING_SHOWING_H
#define MS_RECORDING_SHOWING_H

#include <stdio.h>

#include "recording/text.h"

// How much of its start is valid UTF-8.
size_t ms_text_valid_size(ms_text text);

// Writes valid UTF-8: a byte that is no part of a character becomes \xHH, and the rest is kept.
void ms_text_write_utf8(FILE *out, ms_text text);

// Writes text for a terminal. A tab becomes four spaces, and each byte of an invalid, control or
// unprintable character an escape. The functions below it measure that form.
void ms_text_show(FILE *out, ms_text text);

// The columns that `text` takes, or `limit` if that is less.
size_t ms_text_width(ms_text text, size_t limit);

// The longest start, and the longest end, that fit into `columns`.
ms_text ms_text_head(ms_text text, size_t columns);
ms_text ms_text_tail(ms_text text, size_t columns);

// Shows text that starts in column `indent` and continues there, on lines of `width` columns.
// They break at a space where there is one.
void ms_text_show_wrapped(FILE *out, ms_text text, size_t indent, size_t width);

#endif
