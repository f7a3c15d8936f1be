#include "cli/deliver.h"

#include <errno.h>
#include <langinfo.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/message.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "recording/file.h"
#include "recording/output.h"
#include "recording/path.h"

static int complain_of(const char *path, int error) {
  if (error) ms_complain("cannot write %s: %s", *path ? path : "''", strerror(error));
  return error;
}

bool ms_check_spares(const char *path, const char *input, const char *role) {
  if (!path || !input || !ms_output_would_replace(path, input)) return true;
  ms_complain("will not write %s: it is %s", path, role);
  return false;
}

static bool check_is_no_recording(const char *path) {
  if (!path || strcasecmp(strrchr(path, '.') ?: "", ".mscope") != 0) return true;
  ms_complain("-o writes a report; to keep a recording, use --save %s", path);
  return false;
}

// An option whose value was forgotten takes the script's name.
static bool check_is_no_source(const char *path) {
  if (!path || !ms_is_lua_name(ms_text_of(path))) return true;
  ms_complain("will not write %s: it is named as Lua source", path);
  return false;
}

int ms_check_outputs(const ms_options *options, const char *input, const char *role) {
  if (!check_is_no_recording(options->output) || !ms_check_spares(options->output, input, role) ||
      !ms_check_spares(options->save, input, role) ||
      !ms_check_spares(options->output, options->save, "given to both -o and --save") ||
      !check_is_no_source(options->output) || !check_is_no_source(options->save))
    return MS_EXIT_USAGE;
  const char *paths[] = {options->output, options->save};
  for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
    if (paths[i] && complain_of(paths[i], ms_output_check(paths[i]))) return EXIT_FAILURE;
  return 0;
}

int ms_check_outputs_of_recordings(const ms_options *options) {
  for (const char **path = options->operands; *path; path++)
    if (!ms_check_spares(options->output, *path, "one of the recordings")) return MS_EXIT_USAGE;
  return ms_check_outputs(options, NULL, NULL);
}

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
  return complain_of(path ?: "the report", ms_output_close(&output));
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
      error = complain_of(options->save, ms_recording_write(report.recording, options->save));
    error = write_report(options, &report, fd, (ms_text){text, size}) ?: error;
  } else if (error != EBADMSG) {
    complain_of("the report", error);
  }
  ms_progress_end();
  free(text);
  return error;
}
