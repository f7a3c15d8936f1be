#include "cli/group_witness.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// A sender that goes through a list of processes reaches this one a moment after the command.
static const struct timespec patience = {.tv_nsec = 20000000};

// It ends when the command does, which closes the socket.
static _Noreturn void testify(int socket, int signal) {
  sigset_t set;
  sigfillset(&set);
  sigprocmask(SIG_SETMASK, &set, NULL);
  prctl(PR_SET_NAME, "moonscope-group"); // `killall moonscope` means the command alone.
  sigemptyset(&set);
  sigaddset(&set, signal);
  for (bool got_it; TEMP_FAILURE_RETRY(recv(socket, &got_it, sizeof got_it, 0)) > 0;) {
    got_it = TEMP_FAILURE_RETRY(sigtimedwait(&set, NULL, &patience)) == signal;
    send(socket, &got_it, sizeof got_it, MSG_NOSIGNAL);
  }
  _exit(EXIT_SUCCESS);
}

bool ms_witness_start(ms_witness *witness, int signal) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return false;
  *witness = (ms_witness){fork(), ends[0]};
  if (witness->pid <= 0) close(ends[0]);
  if (witness->pid == 0) testify(ends[1], signal);
  close(ends[1]);
  return witness->pid > 0;
}

void ms_witness_stop(const ms_witness *witness) {
  close(witness->socket);
  kill(witness->pid, SIGKILL);
  waitpid(witness->pid, NULL, 0);
}

bool ms_witness_got_it_too(const ms_witness *witness) {
  bool got_it = false;
  if (send(witness->socket, &got_it, sizeof got_it, MSG_NOSIGNAL) > 0)
    recv(witness->socket, &got_it, sizeof got_it, 0);
  return got_it;
}
