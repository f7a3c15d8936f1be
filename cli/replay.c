#include "cli/replay.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/message.h"

static _Noreturn void copy_input(int file, int pipe) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  char buffer[1 << 16];
  for (ssize_t size; (size = read(STDIN_FILENO, buffer, sizeof buffer)) > 0;) {
    if (write(file, buffer, size) != size) _exit(EXIT_FAILURE);
    if (write(pipe, buffer, size) != size) break;
  }
  _exit(EXIT_SUCCESS);
}

static bool start_copier(ms_replay *replay) {
  int ends[2];
  replay->file = memfd_create("stdin", MFD_CLOEXEC);
  if (replay->file < 0 || pipe2(ends, O_CLOEXEC) != 0) return false;
  replay->pipe = ends[0];
  replay->copier = fork();
  if (replay->copier == 0) copy_input(replay->file, ends[1]);
  close(ends[1]);
  return replay->copier > 0;
}

// Returns false if the copy is not whole.
static bool stop_copier(ms_replay *replay) {
  int status = 0;
  if (replay->copier > 0) {
    kill(replay->copier, SIGKILL);
    waitpid(replay->copier, &status, 0);
  }
  if (replay->pipe >= 0) close(replay->pipe);
  replay->copier = 0;
  replay->pipe = -1;
  return WIFSIGNALED(status) ? WTERMSIG(status) == SIGKILL : status == 0;
}

bool ms_replay_open(ms_replay *replay) {
  *replay = (ms_replay){.file = -1, .pipe = -1};
  off_t start = lseek(STDIN_FILENO, 0, SEEK_CUR);
  if (isatty(STDIN_FILENO) || fcntl(STDIN_FILENO, F_GETFD) < 0) {
    replay->file = open("/dev/null", O_RDONLY | O_CLOEXEC);
  } else if (start >= 0) {
    replay->file = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    replay->start = start;
  } else if (start_copier(replay)) {
    return true;
  }
  if (replay->file >= 0 && replay->pipe < 0) return true;
  ms_complain("cannot keep the script's input: %m");
  return false;
}

int ms_replay_next(ms_replay *replay) {
  bool is_first = !replay->has_begun;
  replay->has_begun = true;
  if (is_first && replay->pipe >= 0) return replay->pipe;
  if (stop_copier(replay) && lseek(replay->file, replay->start, SEEK_SET) >= 0) return replay->file;
  ms_complain("cannot give the script the same input again");
  return -1;
}

void ms_replay_close(ms_replay *replay) {
  stop_copier(replay);
  if (replay->file >= 0) close(replay->file);
}
