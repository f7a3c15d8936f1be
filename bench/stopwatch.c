// Runs a command, then prints a line of its wall seconds, CPU seconds and peak resident KiB.
// CPU time includes the children it waited for, and the peak is that of the largest process.

#include <err.h>
#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds(struct timeval time) {
  return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int argc, char **argv) {
  if (argc < 2) errx(2, "usage: stopwatch COMMAND [ARG...]");

  double started = now();
  pid_t child;
  errno = posix_spawnp(&child, argv[1], NULL, NULL, argv + 1, environ);
  if (errno) err(127, "%s", argv[1]);

  int status;
  struct rusage usage;
  if (wait4(child, &status, 0, &usage) < 0) err(1, "wait4");
  double wall = now() - started;

  printf("\n%.6f %.6f %ld\n", wall, seconds(usage.ru_utime) + seconds(usage.ru_stime),
         usage.ru_maxrss);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
