// Running a script or any command under measurement, and reporting on it.
#ifndef MS_CLI_MEASURE_H
#define MS_CLI_MEASURE_H

#include "cli/options.h"

// `kinds` is a sum of Kind values. Returns the exit status, or dies as the program did.
int ms_measure_program(const ms_options *options, uint32_t kinds);

// For a command's synopsis and help.
#define MS_PROGRAM_SYNOPSIS "{SCRIPT | -- COMMAND} [ARG...]"
#define MS_PROGRAM_HELP                                                         \
  "After --, COMMAND and all that it starts are measured. The report goes to\n" \
  "stderr, and the program's stdin, stdout and exit status stay its own.\n"

#endif
