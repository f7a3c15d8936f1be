// Getting a report, and the recording behind it, to where the options say.
#ifndef MS_CLI_DELIVER_H
#define MS_CLI_DELIVER_H

#include "cli/options.h"

// Styles and writes a report, to `default_fd` if there is no -o, and saves its recording. Returns 0
// or an error, which it has complained of unless that is EBADMSG: only the caller knows the
// culprit.
int ms_deliver(const ms_options *options, ms_report report, int default_fd);

#endif
