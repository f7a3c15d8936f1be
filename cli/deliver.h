// Getting a report, and the recording behind it, to where the options say.
#ifndef MS_CLI_DELIVER_H
#define MS_CLI_DELIVER_H

#include "cli/command.h"

// Complains and returns false if `path`, which may be NULL, is also the file `input`.
bool ms_check_spares(const char *path, const char *input, const char *role);

// Complains and returns an exit status if -o or --save could not be written. Else returns 0.
int ms_check_outputs(const ms_options *options);

// Writes the report, to `default_fd` if there is no -o, and saves the recording. Returns 0 or an
// error, which it has complained of unless that is EBADMSG: only the caller can name the culprit.
int ms_deliver(const ms_options *options, const Ms__Recording *recording, int default_fd);

#endif
