// The files on this machine's disk that a recording speaks of.
#ifndef MS_CLI_PROJECT_H
#define MS_CLI_PROJECT_H

#include "report/coverage.h"

// The real path of the folder that stands for the recording's directory: the working directory,
// unless none of the files is there and the recorded directory exists.
// A failed allocation shows in the arena.
const char *ms_find_project(const Ms__Recording *recording, ms_arena *arena);

// Sets each source's `path` and `is_stale`. Returns a stale one, or NULL.
const ms_covered_source *ms_locate_sources(ms_coverage_report *coverage, const char *folder,
                                           ms_arena *arena);

#endif
