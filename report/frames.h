// The frames of a profile, for readers that know a function by its name alone.
#ifndef MS_REPORT_FRAMES_H
#define MS_REPORT_FRAMES_H

#include "recording/profile.h"
#include "report/names.h"

// By function, from 0. A name that several functions have is followed by each one's place.
// They last until the names are forgotten. NULL if memory runs out.
ms_text *ms_name_frames(const Ms__Recording *recording, const Ms__Profile *profile,
                        ms_names *names);

// Samples that have no stack stand under frames of these names, so that the totals hold.
typedef struct ms_stackless {
  const char *name;
  ms_profile_weight weight;
} ms_stackless;
#define MS_NO_FRAME "(no frame)"
enum { MS_N_STACKLESS = 2 };
void ms_list_stackless(const Ms__Profile *profile, ms_stackless list[MS_N_STACKLESS]);

// What ms_text_show writes. A failed allocation shows in the arena.
ms_text ms_shown_text(ms_text text, ms_arena *arena);

#endif
