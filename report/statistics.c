#include "report/statistics.h"

#include <math.h>
#include <stdlib.h>

#include "recording/code.h"

static const double allowed_risk = 0.05;

static int compare_values(const void *a, const void *b) {
  return MS_ASCENDING(*(const double *)a, *(const double *)b);
}

static double chance_of_heads(size_t heads, size_t tosses) {
  double k = (double)heads, n = (double)tosses;
  return exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) - n * M_LN2);
}

// Each value is as likely above the true median as below it. An interval that drops k values from
// each end misses only if k or fewer lie on one side.
ms_estimate ms_estimate_median(double *values, size_t count) {
  qsort(values, count, sizeof *values, compare_values);
  size_t dropped = 0;
  double risk = 2 * chance_of_heads(0, count);
  while (dropped + 1 < count && risk + 2 * chance_of_heads(dropped + 1, count) <= allowed_risk)
    risk += 2 * chance_of_heads(++dropped, count);
  return (ms_estimate){(values[(count - 1) / 2] + values[count / 2]) / 2, values[dropped],
                       values[count - 1 - dropped], 1 - risk};
}
