// The subcommands of `moonscope`, and what each is given.
#ifndef MS_CLI_COMMAND_H
#define MS_CLI_COMMAND_H

#include "report/format.h"

typedef struct ms_options {
  char *output, *save; // NULL if not given.
  const ms_format *format;
  size_t top; // 0 if not given.
  bool annotate;
  const char **operands; // At least one, and then NULL.
} ms_options;

typedef struct ms_command {
  const char *name;
  const char *operand;  // What the first operand is: "script"
  const char *synopsis; // "SCRIPT [ARG...]"
  const char *purpose;
  const char *help;  // What follows the options in --help.
  bool runs_program; // Options end at the first operand, and the rest are the program's.
  int (*run)(const ms_options *options); // Returns the exit status.
} ms_command;

extern const ms_command ms_count_command, ms_report_command;

// Parses the arguments, which start with the command's name, and runs it. Returns the exit status.
int ms_run_command(const ms_command *command, int argc, const char **argv);

#endif
