// Giving every run of a script the same standard input.
#ifndef MS_CLI_REPLAY_H
#define MS_CLI_REPLAY_H

#include <stdbool.h>
#include <sys/types.h>

// A file is read again from where it stood, and a terminal gives nothing. A pipe may never end, so
// it is not read ahead: a copy is kept of what goes to the first run, and the others get that.
typedef struct ms_replay {
  int file, pipe; // `pipe` is -1 except before and during the first run.
  off_t start;
  pid_t copier;
  bool has_begun;
} ms_replay;

// These complain and return false, or -1, if they fail.
bool ms_replay_open(ms_replay *replay);
int ms_replay_next(ms_replay *replay); // The descriptor for the next run.

void ms_replay_close(ms_replay *replay);

#endif
