// Estimates that assume nothing about how timings are distributed, and that outliers cannot drag.
#ifndef MS_REPORT_STATISTICS_H
#define MS_REPORT_STATISTICS_H

#include <stddef.h>

typedef struct ms_estimate {
  double median;
  double low, high;
  double confidence; // The chance that such an interval holds the true median.
} ms_estimate;

// Sorts `values`, of which there is at least one. The interval is the sign test's: the narrowest
// between two of the values whose confidence is 95% or more, or with under six, their whole range.
ms_estimate ms_estimate_median(double *values, size_t count);

#endif
