// What a measuring command has asked of this process. See recording/run.h.
#ifndef MS_INSTRUMENT_RUN_SETTINGS_H
#define MS_INSTRUMENT_RUN_SETTINGS_H

#include "include/moonscope.h"

typedef struct ms_run_settings {
  char *folder; // NULL unless the process is measured, and then all the rest is zero.
  char *base;
  uint32_t kinds;
  bool is_repeatable;
  moonscope_profile_options profile;
  int toggle_signal;
  moonscope_timeline_options timeline;
} ms_run_settings;

// Constructors of priority 102 or later may read this.
extern ms_run_settings ms_settings;

#endif
