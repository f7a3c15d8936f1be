// Text from the measured program, which may hold any bytes, and how to show it safely.
#ifndef MS_RECORDING_TEXT_H
#define MS_RECORDING_TEXT_H

#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "recording/arena.h"

// Any bytes. In a summary they are followed by a NUL that `size` leaves out.
typedef struct ms_text {
  const char *data;
  size_t size;
} ms_text;

ms_text ms_text_of(const char *string);
ms_text ms_text_of_bytes(ProtobufCBinaryData bytes);
ProtobufCBinaryData ms_bytes_of_text(ms_text text);
ms_text ms_text_after(ms_text text, size_t skipped);
int ms_text_compare(ms_text a, ms_text b);
uint64_t ms_text_hash(ms_text text, uint64_t seed);

// These are followed by a NUL. If memory runs out they are empty, and the arena shows the failure.
ProtobufCBinaryData ms_copy_bytes(ProtobufCBinaryData bytes, ms_arena *arena);
ms_text ms_text_join(ms_text first, const char *between, ms_text second, ms_arena *arena);
__attribute__((format(printf, 2, 3))) ms_text ms_text_printf(ms_arena *arena, const char *format,
                                                             ...);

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

// Writes a number's digits, with no NUL, and returns their end. A signal handler may call this.
char *ms_write_decimal(char *out, uint64_t value);

// A number with thousands separators: "1,234,567".
typedef struct ms_number {
  char digits[27];
} ms_number;
ms_number ms_number_of(uint64_t value);

static inline const char *ms_plural(uint64_t count) {
  return count == 1 ? "" : "s";
}

#endif
