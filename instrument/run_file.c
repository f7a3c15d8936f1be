#include "instrument/run_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "instrument/memory.h"
#include "instrument/run_settings.h"
#include "recording/number.h"
#include "recording/run.h"
#include "recording/text.h"

enum { ENDING_ROOM = 32 };

char *ms_run_file_begin(void) {
  char *marker;
  if (asprintf(&marker, "%s/%d-XXXXXX" MS_RUN_STARTED, ms_settings.folder, getpid()) < 0)
    return NULL;
  int file = mkostemps(marker, sizeof MS_RUN_STARTED - 1, O_CLOEXEC);
  if (file >= 0) {
    close(file);
    return marker;
  }
  // A process that outlives the command finds the folder gone, and has no one to tell.
  if (errno != ENOENT) fprintf(stderr, "moonscope: cannot write in %s: %m\n", ms_settings.folder);
  free(marker);
  return NULL;
}

// A program may have used up its file descriptors, and needs them all until its buffers are
// flushed. A copy of the process can spare some. This makes it with no fork handlers, and no
// SIGCHLD.
static int write_in_a_copy(int (*write)(void *data, const char *path), void *data,
                           const char *path) {
  pid_t copy = (pid_t)syscall(SYS_clone, 0, 0, 0, 0, 0);
  if (copy == 0) {
    ms_avoid_the_heap();
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++) close(file);
    _exit(write(data, path));
  }
  int status;
  bool has_ended = copy > 0 && TEMP_FAILURE_RETRY(waitpid(copy, &status, __WALL)) == copy;
  return has_ended && WIFEXITED(status) ? WEXITSTATUS(status) : EMFILE;
}

void ms_run_file_save(const char *marker, bool is_last, int (*write)(void *data, const char *path),
                      void *data) {
  if (!marker) return;
  char path[PATH_MAX + ENDING_ROOM];
  char *ending = stpcpy(path, marker) - (sizeof MS_RUN_STARTED - 1);
  stpcpy(ending, MS_RUN_SAVED);
  int error = write(data, path);
  if (error == EMFILE) error = write_in_a_copy(write, data, path);
  if (!is_last) return;
  if (error == 0) {
    unlink(marker);
  } else {
    *ms_write_decimal(stpcpy(ending, MS_RUN_FAILED), error) = '\0';
    rename(marker, path);
  }
}
