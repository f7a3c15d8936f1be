// The files on this machine's disk that a recording speaks of.
#ifndef MS_CLI_PROJECT_H
#define MS_CLI_PROJECT_H

#include <limits.h>

#include "report/coverage.h"

// The real path of the folder that stands for the recording's directory: the working directory,
// unless none of the files is there and the recorded directory exists.
// A failed allocation shows in the arena.
const char *ms_find_project(const Ms__Recording *recording, ms_arena *arena);

// Finds the real path of a glob's start, which has no wildcard. Returns the rest of the glob, or
// NULL if there is no such path.
const char *ms_find_glob_start(const char *pattern, const char *folder, char start[PATH_MAX],
                               ms_arena *arena);

// Sources go by their real paths. So this adds those of globs that start with ".." or a link.
const ms_glob *ms_with_real_globs(const ms_glob *globs, const char *folder, ms_arena *arena);

// Sets each source's `path` and `is_stale`. Returns a stale one, or NULL.
const ms_covered_source *ms_locate_sources(ms_coverage_report *coverage, const char *folder,
                                           ms_arena *arena);

#endif
