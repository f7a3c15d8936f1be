#include "recording/durations.h"

#include <ctype.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

// Returns what follows the number, or NULL.
static const char *read_number(const char *text, double *number) {
  if (!isdigit((unsigned char)*text) && *text != '.') return NULL;
  char *end;
  *number = strtod_l(text, &end, newlocale(LC_ALL_MASK, "C", NULL)); // That locale is a constant.
  return end == text ? NULL : end;
}

bool ms_parse_duration(const char *text, uint64_t *nanoseconds) {
  static const char *const units[] = {"ns", "us", "ms", "s", NULL};
  double number;
  const char *unit = read_number(text, &number);
  for (const char *const *known = units; unit && *known; known++, number *= 1000) {
    if (strcmp(unit, *known) != 0 || !(number < (double)INT64_MAX)) continue;
    *nanoseconds = (uint64_t)(number + 0.5);
    return true;
  }
  return false;
}

bool ms_parse_keep(const char *text, uint64_t *nanoseconds, double *percent) {
  *nanoseconds = 0;
  *percent = 0;
  if (*text != 'p') return strcmp(text, "all") == 0 || ms_parse_duration(text, nanoseconds);
  const char *rest = read_number(text + 1, percent);
  return rest && !*rest && *percent > 0 && *percent < 100;
}
