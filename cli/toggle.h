// The command's side of --toggle-signal: it passes the signal on, and reports at every stop.
#ifndef MS_CLI_TOGGLE_H
#define MS_CLI_TOGGLE_H

#include "cli/child.h"
#include "cli/group_witness.h"
#include "cli/options.h"
#include "cli/run_folder.h"

typedef struct ms_toggle {
  ms_listener listener;
  const ms_options *options;
  const ms_run_folder *folder;
  ms_witness witness;
  int changes; // An inotify descriptor.
  struct ms_extent {
    uint64_t duration, unplaced;
  } reported;
} ms_toggle;

// Call these while signals are held. The first complains and returns false if it cannot.
bool ms_toggle_open(ms_toggle *toggle, const ms_options *options, const ms_run_folder *folder);
void ms_toggle_close(ms_toggle *toggle);

// Whether the profile in `merge` has changed since the last report, or since it was empty.
bool ms_toggle_has_news(const ms_toggle *toggle, const ms_merge *merge);

#endif
