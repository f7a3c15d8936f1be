#include "cli/deliver.h"

#include <errno.h>
#include <langinfo.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/output_checks.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "recording/file.h"
#include "recording/output.h"

// `fd` is where the report goes, or -1 for a file.
static void choose_style(ms_report *report, const ms_options *options, int fd) {
  unsigned width = ms_terminal_width(fd);
  report->style = MS_DEFAULT_TEXT_STYLE;
  report->mode = options->mode_name;
  report->annotate = options->annotate;
  report->wrap_listings = width > 0;
  if (width > 0) report->style.width = width;
  if (options->top > 0) {
    report->style.top = options->top;
    report->style.all_opcodes = false;
  }
  report->style.colour = ms_terminal_wants_colour(fd);
  report->style.unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

static ssize_t write_to_output(void *output, const char *data, size_t size) {
  ms_output_write(output, data, size);
  return (ssize_t)size; // A failure is kept in the output.
}

static void stream_report(ms_output *output, const ms_format *format, const ms_report *report) {
  FILE *out = fopencookie(output, "w", (cookie_io_functions_t){.write = write_to_output});
  int error = out ? format->write(out, report) : ENOMEM;
  if (out) fclose(out);
  if (!output->error) output->error = error;
}

// A streamed format has no `text`.
static int write_report(const ms_options *options, const ms_report *report, int fd, ms_text text) {
  const char *path = options->output;
  ms_output output;
  if (fd >= 0)
    ms_output_open_descriptor(&output, fd);
  else
    ms_output_open(&output, path);
  struct stat target; // Anything but a file may lead to the terminal.
  if (fstat(output.fd, &target) != 0 || !S_ISREG(target.st_mode)) ms_progress_end();
  if (!options->format->is_streamed)
    ms_output_write(&output, text.data, text.size);
  else if (!output.error)
    stream_report(&output, options->format, report);
  return ms_complain_of_output(path ?: "the report", ms_output_close(&output));
}

int ms_deliver(const ms_options *options, ms_report report, int default_fd) {
  int fd = default_fd;
  if (options->output) fd = strcmp(options->output, "/dev/stdout") == 0 ? STDOUT_FILENO : -1;
  choose_style(&report, options, fd);
  ms_progress("Writing the %s report", options->format->name);
  char *text = NULL;
  size_t size = 0;
  int error = options->format->is_streamed ? 0 : ms_render(options->format, &report, &text, &size);
  if (error == 0) {
    if (options->save)
      error =
          ms_complain_of_output(options->save, ms_recording_write(report.recording, options->save));
    error = write_report(options, &report, fd, (ms_text){text, size}) ?: error;
  } else if (error != EBADMSG) {
    ms_complain_of_output("the report", error);
  }
  ms_progress_end();
  free(text);
  return error;
}
