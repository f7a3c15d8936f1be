#include "cli/run_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/message.h"
#include "cli/progress.h"
#include "recording/run.h"

enum { PATH_ROOM = PATH_MAX + NAME_MAX + 16, MAX_SWEEPS = 10 };

static bool set_variables(const ms_run_folder *folder, uint32_t kinds, const char *base) {
  char here[PATH_MAX], number[16];
  snprintf(number, sizeof number, "%u", kinds);
  // In a working directory that has been removed, every name is absolute.
  if (!base) base = getcwd(here, sizeof here) ?: "/";
  return setenv(MS_RUN_BASE, base, true) == 0 && setenv(MS_RUN_KINDS, number, true) == 0 &&
         setenv(MS_RUN_FOLDER, folder->path, true) == 0;
}

bool ms_run_folder_open(ms_run_folder *folder, uint32_t kinds, const char *base) {
  *folder = (ms_run_folder){0};
  const char *parent = getenv("TMPDIR");
  if (!parent || !*parent) parent = P_tmpdir;
  char path[PATH_ROOM];
  snprintf(path, sizeof path, "%s/moonscope-XXXXXX", parent);
  bool exists = mkdtemp(path);
  if (exists && realpath(path, folder->path) && set_variables(folder, kinds, base)) return true;
  ms_complain("cannot make a temporary folder in %s: %m", parent);
  if (exists) rmdir(path);
  return false;
}

static void note_missing(ms_run_folder *folder, const char *name, const char *ending) {
  char saved[PATH_ROOM];
  snprintf(saved, sizeof saved, "%s/%.*s" MS_RUN_SAVED, folder->path, (int)(ending - name), name);
  if (access(saved, F_OK) == 0) return; // It was stopped between saving and tidying up.
  folder->n_missing++;
  folder->missing_pid = strtol(name, NULL, 10);
}

static bool collect_file(ms_run_folder *folder, const char *name, ms_merge *merge) {
  const char *ending = strchrnul(name, '.');
  if (strcmp(ending, MS_RUN_STARTED) == 0) {
    note_missing(folder, name, ending);
  } else if (strncmp(ending, MS_RUN_FAILED, strlen(MS_RUN_FAILED)) == 0) {
    int error = (int)strtol(ending + strlen(MS_RUN_FAILED), NULL, 10);
    ms_complain("cannot save the counts in %s: %s", folder->path, strerror(error));
    return false;
  } else if (merge && strcmp(ending, MS_RUN_SAVED) == 0) {
    char path[PATH_ROOM];
    snprintf(path, sizeof path, "%s/%s", folder->path, name);
    ms_progress("Reading recording %zu", merge->n_recordings + 1);
    int error = ms_merge_add_file(merge, path);
    if (error) ms_complain("%s: %s", path, ms_recording_strerror(error));
    return !error;
  }
  return true;
}

// A process that is still running may add files meanwhile.
static void remove_folder(const char *path) {
  DIR *entries = opendir(path);
  if (!entries) return;
  for (int sweeps = 0; sweeps < MAX_SWEEPS; sweeps++) {
    rewinddir(entries);
    for (const struct dirent *entry; (entry = readdir(entries));)
      if (entry->d_type != DT_DIR) unlinkat(dirfd(entries), entry->d_name, 0);
    if (rmdir(path) == 0 || errno != ENOTEMPTY) break;
  }
  closedir(entries);
}

// A process that was killed leaves its marker, and its id may be another's by now.
static bool is_measured(const ms_run_folder *folder, long pid) {
  char path[64], expected[PATH_ROOM + sizeof MS_RUN_FOLDER], *variable = NULL;
  snprintf(path, sizeof path, "/proc/%ld/environ", pid);
  snprintf(expected, sizeof expected, MS_RUN_FOLDER "=%s", folder->path);
  FILE *variables = fopen(path, "re");
  if (!variables) return false;
  bool is_found = false;
  for (size_t room = 0; !is_found && getdelim(&variable, &room, '\0', variables) > 0;)
    is_found = strcmp(variable, expected) == 0;
  free(variable);
  fclose(variables);
  return is_found;
}

ms_map ms_run_folder_processes(const ms_run_folder *folder, ms_arena *arena) {
  ms_map processes = {0};
  DIR *entries = opendir(folder->path);
  if (!entries) return processes;
  for (const struct dirent *entry; (entry = readdir(entries));) {
    long pid = strtol(entry->d_name, NULL, 10);
    if (strcmp(strchrnul(entry->d_name, '.'), MS_RUN_STARTED) == 0 && is_measured(folder, pid))
      ms_map_at(&processes, arena, pid);
  }
  closedir(entries);
  return processes;
}

bool ms_run_folder_read(ms_run_folder *folder, ms_merge *merge) {
  DIR *entries = opendir(folder->path);
  if (!entries) {
    ms_complain("cannot read the counts in %s: %m", folder->path);
    return false;
  }
  bool is_sound = true;
  for (const struct dirent *entry; is_sound && (entry = readdir(entries));)
    is_sound = collect_file(folder, entry->d_name, merge);
  closedir(entries);
  return is_sound;
}

bool ms_run_folder_close(ms_run_folder *folder, ms_merge *merge) {
  unsetenv(MS_RUN_FOLDER);
  bool is_sound = ms_run_folder_read(folder, merge);
  remove_folder(folder->path);
  return is_sound;
}
