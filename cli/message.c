#include "cli/message.h"

#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>

#include "cli/progress.h"
#include "recording/showing.h"
#include "recording/text.h"

void ms_complain(const char *format, ...) {
  char message[2 * PATH_MAX];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  ms_progress_end();
  fputs("moonscope: ", stderr);
  ms_text_show(stderr, ms_text_of(message));
  fputc('\n', stderr);
}

int ms_finish_printing(void) {
  if (fflush(stdout) == 0 && !ferror(stdout)) return EXIT_SUCCESS;
  ms_complain("cannot write to stdout: %m");
  return EXIT_FAILURE;
}
