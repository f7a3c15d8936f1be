// Stands in for the command's look at the disk, so that no fuzzed path is ever opened.
#include "cli/project.h"
#include "cli/unloaded.h"

const char *ms_find_project(const Ms__Recording *recording, ms_arena *arena) {
  (void)recording;
  (void)arena;
  return "/project";
}

const ms_covered_source *ms_locate_sources(ms_coverage_report *coverage, const char *folder,
                                           ms_arena *arena) {
  (void)coverage;
  (void)folder;
  (void)arena;
  return NULL;
}

bool ms_add_unloaded(ms_merge *merge, const ms_selection *selection, size_t *n_broken) {
  (void)merge;
  (void)selection;
  *n_broken = 0;
  return true;
}

const ms_glob *ms_with_real_globs(const ms_glob *globs, const char *folder, ms_arena *arena) {
  (void)folder;
  (void)arena;
  return globs;
}
