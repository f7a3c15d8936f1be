// Names for the formats that have one record to a line, and whose readers sum equal names.
#ifndef MS_REPORT_NAMES_H
#define MS_REPORT_NAMES_H

#include "recording/map.h"
#include "recording/text.h"

// The names used so far. All zeros is none.
typedef struct ms_names {
  ms_map uses;
  ms_arena arena; // It shows a failed allocation.
} ms_names;

// `name` the first time, and then "name#2" and so on. It lasts until the names are forgotten.
ms_text ms_unique_name(ms_names *names, ms_text name);

// Returns false if an allocation had failed.
bool ms_forget_names(ms_names *names);

#endif
