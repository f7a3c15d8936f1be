// Refusing, before any work, an -o or --save that would fail or would destroy something.
#ifndef MS_CLI_OUTPUT_CHECKS_H
#define MS_CLI_OUTPUT_CHECKS_H

#include "cli/options.h"

// Returns `error`, an errno value, and complains unless it is 0.
int ms_complain_of_output(const char *path, int error);

// Complains and returns false if `path` is also the file `input`. Either may be NULL.
bool ms_check_spares(const char *path, const char *input, const char *role);

// Complains and returns an exit status if -o or --save could not be written, or would replace
// `input`, which may be NULL. Else returns 0.
int ms_check_outputs(const ms_options *options, const char *input, const char *role);

// The same, for a command whose operands are recordings. Only --save may replace one of them.
int ms_check_outputs_of_recordings(const ms_options *options);

#endif
