// Fuzzes option parsing and globs. An input is one byte that picks a command, and then its
// arguments, one to a line. No command runs: its operands are matched against its globs instead.
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"

enum { MAX_ARGUMENTS = 32 };

static const ms_command *const commands[] = {
    &ms_count_command,    &ms_cover_command,  &ms_profile_command, &ms_trace_command,
    &ms_overhead_command, &ms_report_command, &ms_diff_command};

static int match_operands(const ms_options *options) {
  if (!options->format || !options->operands[0]) abort();
  if (!(options->fail_under.percent >= 0 && options->fail_under.percent <= 100)) abort();
  ms_selection selection = {options->include, options->exclude, .folder = "/project"};
  ms_selection contradiction = {options->include, options->include, .folder = "/project"};
  for (const char **name = options->operands; *name; name++) {
    ms_selects(&selection, *name, false);
    ms_selects(&selection, *name, true);
    if (options->include && ms_selects(&contradiction, *name, true)) abort();
  }
  return EXIT_SUCCESS;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size == 0) return 0;
  ms_command command = *commands[data[0] % (sizeof commands / sizeof(ms_command *))];
  command.run = match_operands;
  char *text = strndup((const char *)data + 1, size - 1), *rest = text;
  if (!text) abort();
  const char *argv[MAX_ARGUMENTS + 1] = {command.name};
  int argc = 1;
  while (rest && argc < MAX_ARGUMENTS) argv[argc++] = strsep(&rest, "\n");
  ms_run_command(&command, argc, argv);
  free(text);
  return 0;
}
