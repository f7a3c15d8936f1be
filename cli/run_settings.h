// Passing the options of `profile` and `trace` to the measured processes (recording/run.h).
#ifndef MS_CLI_RUN_SETTINGS_H
#define MS_CLI_RUN_SETTINGS_H

#include "cli/options.h"

// Complains and returns false if it cannot.
bool ms_pass_settings(const ms_options *options);

#endif
