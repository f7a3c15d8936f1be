// Whole numbers as text.
#ifndef MS_RECORDING_NUMBER_H
#define MS_RECORDING_NUMBER_H

#include <stdint.h>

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
