#include "recording/number.h"

#include <stddef.h>
#include <string.h>

char *ms_write_decimal(char *out, uint64_t value) {
  char *end = out + 1;
  for (uint64_t rest = value; rest >= 10; rest /= 10) end++;
  for (char *digit = end; digit > out; value /= 10) *--digit = (char)('0' + value % 10);
  return end;
}

ms_number ms_number_of(uint64_t value) {
  ms_number plain, number = {{0}};
  char *out = number.digits;
  for (const char *digit = plain.digits, *end = ms_write_decimal(plain.digits, value); digit < end;
       digit++) {
    if (digit > plain.digits && (end - digit) % 3 == 0) *out++ = ',';
    *out++ = *digit;
  }
  return number;
}
