// From a merge to its report, whatever kinds it holds, and the verdict of --fail-under.
#ifndef MS_CLI_PRESENT_H
#define MS_CLI_PRESENT_H

#include "cli/options.h"
#include "recording/merge.h"

// `script`, which may be NULL, is the one that was run. Returns 0 or an error, as ms_deliver does.
int ms_present(const ms_options *options, ms_merge *merge, const char *script, int default_fd);

#endif
