// What the reports say of a profile, beyond its functions' self and total.
#ifndef MS_REPORT_PROFILE_FIGURES_H
#define MS_REPORT_PROFILE_FIGURES_H

#include "recording/profile.h"
#include "report/format.h"
#include "report/versions.h"

// With fewer, a share of one half can be 10 points off, at 95% confidence.
enum { MS_TRUSTED_SAMPLES = 100 };

extern const char *const ms_mode_names[]; // By ProfileMode, and then NULL.

// The report's profiles in turn, and then NULL. Start with `*index` at 0.
const Ms__Profile *ms_next_profile(const ms_report *report, size_t *index);

// Sets of samples: those whose innermost Lua frame is on one line, or that have one label.
typedef struct ms_profile_part {
  ms_profile_weight weight;
  const Ms__ProfileFunction *function;
  uint32_t line;
  const Ms__Label *label;
} ms_profile_part;

typedef struct ms_profile_parts {
  ms_profile_part *items; // The largest first.
  size_t count;
} ms_profile_parts;

typedef struct ms_profile_figures {
  const Ms__Profile *profile;
  bool is_alloc;
  ms_profile_summary summary;
  ms_profile_parts lines, labels;
  ms_profile_weight dropped, unplaced;
  ms_profile_weight frameless; // Taken when Lua had been entered but had no frame.
  ms_profile_weight cut;       // Of stacks that lost their middle.
  double rate;                 // As achieved: samples a second, or in alloc mode bytes a sample.
  ms_versions versions;
  ms_arena arena;
} ms_profile_figures;

// Returns 0, ENOMEM or EBADMSG. Free the figures' arena either way.
int ms_figure_profile(ms_profile_figures *figures, const Ms__Recording *recording,
                      const Ms__Profile *profile);

#endif
