#include "report/amounts.h"

#include "recording/number.h"

// To three digits, in the largest unit that leaves one before the point.
static ms_number scaled(uint64_t amount, double step, const char *const *units) {
  double value = (double)amount;
  const char *const *unit = units;
  for (; value >= 999.5 && unit[1]; unit++) value /= step;
  int decimals = unit == units || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
  ms_number text;
  snprintf(text.digits, sizeof text.digits, "%.*f %s", decimals, value, *unit);
  return text;
}

ms_number ms_time_text(uint64_t nanoseconds) {
  return scaled(nanoseconds, 1000, (const char *[]){"ns", "us", "ms", "s", NULL});
}

ms_number ms_size_text(uint64_t bytes) {
  return scaled(bytes, 1024, (const char *[]){"B", "KiB", "MiB", "GiB", "TiB", NULL});
}
