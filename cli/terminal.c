#include "cli/terminal.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const char *setting(const char *name) {
  return getenv(name) ?: "";
}

bool ms_is_capable_terminal(int fd) {
  return isatty(fd) && strcmp(setting("TERM"), "dumb") != 0;
}

bool ms_terminal_wants_colour(int fd) {
  return ms_is_capable_terminal(fd) && !*setting("NO_COLOR");
}

unsigned ms_terminal_width(int fd) {
  struct winsize window;
  if (ioctl(fd, TIOCGWINSZ, &window) == 0 && window.ws_col > 0) return window.ws_col;
  unsigned long columns = strtoul(setting("COLUMNS"), NULL, 10);
  return columns <= USHRT_MAX ? columns : 0;
}
