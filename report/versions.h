// Numbers the versions of a source's name in profiles, as the recording's counts number them.
#ifndef MS_REPORT_VERSIONS_H
#define MS_REPORT_VERSIONS_H

#include "recording/map.h"
#include "recording/recording.pb-c.h"

typedef struct ms_versions {
  ms_map totals, numbers; // By a name's hash, and by a version's.
} ms_versions;

// A failure shows in the arena.
ms_versions ms_number_versions(const Ms__Recording *recording, ms_arena *arena);

// 0 if the recording has one version of this function's source, else 1, 2, ...
unsigned ms_variant_of(const ms_versions *versions, const Ms__ProfileFunction *function);

#endif
