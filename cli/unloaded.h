// The Lua files that --include asks for, but that no run loaded.
#ifndef MS_CLI_UNLOADED_H
#define MS_CLI_UNLOADED_H

#include "recording/merge.h"
#include "report/selection.h"

// Has moonscope-lua compile them, and adds them to the merge with no hits. One that does not
// compile is complained of, left out and counted in `n_broken`. Complains and returns false on any
// other failure.
bool ms_add_unloaded(ms_merge *merge, const ms_selection *selection, size_t *n_broken);

#endif
