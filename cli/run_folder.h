// The private folder in which the measured processes leave their recordings (recording/run.h).
#ifndef MS_CLI_RUN_FOLDER_H
#define MS_CLI_RUN_FOLDER_H

#include <limits.h>

#include "recording/merge.h"

typedef struct ms_run_folder {
  char path[PATH_MAX];
  size_t n_missing; // States that started and never saved.
  long missing_pid; // One of their processes.
} ms_run_folder;

// Makes the folder and sets the variables that tell children to measure `kinds`, and to name files
// relative to `base`, or if that is NULL, to the working directory.
// Complains and returns false if it cannot.
bool ms_run_folder_open(ms_run_folder *folder, uint32_t kinds, const char *base);

// The processes that are being measured now, as keys.
ms_map ms_run_folder_processes(const ms_run_folder *folder, ms_arena *arena);

// Merges and counts as the next does, but leaves the folder as it is.
bool ms_run_folder_read(ms_run_folder *folder, ms_merge *merge);

// Merges what was saved unless `merge` is NULL, counts what is missing, and removes the folder.
// Later children are not measured.
// Complains and returns false if a recording could not be saved or read.
bool ms_run_folder_close(ms_run_folder *folder, ms_merge *merge);

#endif
