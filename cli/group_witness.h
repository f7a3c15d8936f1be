// Telling whether a signal was sent to the command alone or to its whole process group. Nothing in
// the signal says, so a second process in the group does: it gets only the second kind.
#ifndef MS_CLI_GROUP_WITNESS_H
#define MS_CLI_GROUP_WITNESS_H

#include <stdbool.h>
#include <sys/types.h>

typedef struct ms_witness {
  pid_t pid;
  int socket;
} ms_witness;

// The signal must be blocked. Returns false, with errno set, if it cannot start.
bool ms_witness_start(ms_witness *witness, int signal);
void ms_witness_stop(const ms_witness *witness);

// Ask once for each signal that the command takes.
bool ms_witness_got_it_too(const ms_witness *witness);

#endif
