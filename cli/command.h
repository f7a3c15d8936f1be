// The subcommands of `moonscope`.
#ifndef MS_CLI_COMMAND_H
#define MS_CLI_COMMAND_H

#include "cli/options.h"

enum { MS_MAX_OPTIONS = 24, MS_MAX_FORMATS = 12 };

typedef struct ms_command {
  const char *name;
  const char *operand;  // What the first operand is: "script"
  const char *synopsis; // "SCRIPT [ARG...]"
  const char *purpose;
  const char *help;  // What follows the options in --help.
  bool runs_program; // Options end at the first operand, and the rest are the program's.
  const ms_option *options[MS_MAX_OPTIONS]; // Both lists end with NULL.
  const char *formats[MS_MAX_FORMATS];
  int (*run)(const ms_options *options); // Returns the exit status.
} ms_command;

extern const ms_command ms_count_command, ms_cover_command, ms_overhead_command, ms_report_command,
    ms_diff_command, ms_profile_command, ms_trace_command;

// Parses the arguments, which start with the command's name, and runs it. Returns the exit status.
int ms_run_command(const ms_command *command, int argc, const char **argv);

#endif
