// Getting a report, and the recording behind it, to where the options say.
#ifndef MS_CLI_DELIVER_H
#define MS_CLI_DELIVER_H

#include "cli/options.h"

// Complains and returns false if `path` is also the file `input`. Either may be NULL.
bool ms_check_spares(const char *path, const char *input, const char *role);

// Complains and returns an exit status if -o or --save could not be written, or would replace
// `input`, which may be NULL. Else returns 0.
int ms_check_outputs(const ms_options *options, const char *input, const char *role);

// The same, for a command whose operands are recordings. Only --save may replace one of them.
int ms_check_outputs_of_recordings(const ms_options *options);

// Styles and writes a report, to `default_fd` if there is no -o, and saves its recording. Returns 0
// or an error, which it has complained of unless that is EBADMSG: only the caller knows the
// culprit.
int ms_deliver(const ms_options *options, ms_report report, int default_fd);

#endif
