// Durations and percentiles as people write them, whatever the locale.
#ifndef MS_RECORDING_DURATIONS_H
#define MS_RECORDING_DURATIONS_H

#include <stdbool.h>
#include <stdint.h>

// A number and then ns, us, ms or s.
bool ms_parse_duration(const char *text, uint64_t *nanoseconds);

// "all", which gives two zeros; a duration; or a percentile such as "p99.9".
bool ms_parse_keep(const char *text, uint64_t *nanoseconds, double *percent);

#endif
