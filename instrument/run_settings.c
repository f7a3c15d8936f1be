#include "instrument/run_settings.h"

#include <stdlib.h>
#include <string.h>

#include "recording/run.h"
#include "vm/observer.h"

ms_run_settings ms_settings;

// Reads the next of a variable's numbers. A missing one is 0.
static uint64_t next_number(char **text) {
  return *text ? strtoull(*text, text, 10) : 0;
}

// This runs before the program can change its environment.
__attribute__((constructor(101))) static void read_settings(void) {
  const char *folder = secure_getenv(MS_RUN_FOLDER), *base = secure_getenv(MS_RUN_BASE);
  char *kinds = secure_getenv(MS_RUN_KINDS), *profile = secure_getenv(MS_RUN_PROFILE);
  if (!folder || !kinds || !base) return;
  ms_run_settings settings = {.folder = strdup(folder), .base = strdup(base)};
  settings.kinds = (uint32_t)next_number(&kinds);
  settings.is_repeatable = secure_getenv(MS_RUN_REPEATABLE) != NULL;
  settings.profile.size = sizeof settings.profile;
  settings.profile.mode = (moonscope_profile_mode)next_number(&profile);
  settings.profile.hz = (unsigned)next_number(&profile);
  settings.profile.interval = (unsigned)next_number(&profile);
  settings.toggle_signal = (int)next_number(&profile);
  char *timeline = secure_getenv(MS_RUN_TIMELINE);
  settings.timeline = (moonscope_timeline_options){.size = sizeof settings.timeline, .calls = true};
  settings.timeline.capacity = (uint32_t)next_number(&timeline);
  settings.timeline.min_duration = next_number(&timeline);
  settings.timeline.keep_over = next_number(&timeline);
  settings.timeline.keep_percentile = (double)next_number(&timeline) / 1e6;
  if (settings.folder && settings.base) {
    ms_settings = settings;
  } else {
    free(settings.folder);
    free(settings.base);
  }
}

bool moonscope_is_measured(void) {
  return ms_settings.folder != NULL;
}

bool moonscope_is_repeatable(void) {
  return ms_settings.is_repeatable;
}

bool ms_observe_is_repeatable(void) {
  return ms_settings.is_repeatable;
}
