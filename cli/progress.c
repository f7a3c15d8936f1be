#include "cli/progress.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "cli/terminal.h"

#define ERASE "\r\033[K"

enum { DELAY_NANOSECONDS = 300000000, USUAL_WIDTH = 80 };

// A timer's signal draws the line, since the work may be one long call. It is not SIGALRM,
// which whoever started the command may be using.
static struct {
  enum { OFF, WAITING, SHOWN } volatile stage;
  unsigned width;
  char text[USUAL_WIDTH];
  timer_t timer;
} progress;

static void put(const char *text, size_t size) {
  (void)!write(STDERR_FILENO, text, size);
}

// A line's worth of blanks wraps only if the measured program has left a line unfinished.
static void move_to_fresh_line(void) {
  char blanks[USUAL_WIDTH];
  memset(blanks, ' ', sizeof blanks);
  for (size_t done = 0; done < progress.width; done += sizeof blanks)
    put(blanks, MIN(sizeof blanks, progress.width - done));
}

static void draw(void) {
  if (progress.stage == WAITING) move_to_fresh_line();
  progress.stage = SHOWN;
  char line[sizeof ERASE + sizeof progress.text];
  char *end =
      mempcpy(stpcpy(line, ERASE), progress.text, strnlen(progress.text, progress.width - 1));
  put(line, (size_t)(end - line));
}

static void on_timer(int signal) {
  (void)signal;
  int saved_errno = errno;
  if (progress.stage == WAITING) draw();
  errno = saved_errno;
}

void ms_progress(const char *format, ...) {
  if (progress.stage == OFF && !ms_is_capable_terminal(STDERR_FILENO)) return;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(progress.text, sizeof progress.text, format, arguments);
  va_end(arguments);
  if (progress.stage == SHOWN) draw();
  if (progress.stage != OFF) return;
  progress.width = ms_terminal_width(STDERR_FILENO) ?: USUAL_WIDTH;
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMIN};
  if (timer_create(CLOCK_MONOTONIC, &event, &progress.timer) != 0) return;
  progress.stage = WAITING;
  sigaction(SIGRTMIN, &(struct sigaction){.sa_handler = on_timer, .sa_flags = SA_RESTART}, NULL);
  timer_settime(progress.timer, 0, &(struct itimerspec){.it_value.tv_nsec = DELAY_NANOSECONDS},
                NULL);
}

void ms_progress_show(void) {
  if (progress.stage == WAITING) raise(SIGRTMIN);
}

void ms_progress_end(void) {
  if (progress.stage == OFF) return;
  int saved_errno = errno;
  timer_delete(progress.timer);
  if (progress.stage == SHOWN) put(ERASE, strlen(ERASE));
  progress.stage = OFF;
  errno = saved_errno;
}
