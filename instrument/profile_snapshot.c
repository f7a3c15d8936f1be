// A moonscope_profile is a copy of a recording's Profile, behind accessors.
#include <errno.h>
#include <stdlib.h>

#include "instrument/message_copy.h"
#include "instrument/profiler.h"
#include "recording/profile.h"

struct moonscope_profile {
  ms_arena arena;
  const Ms__Profile *message;
  ms_profile_summary summary;
};

static int copy_latest(const Ms__Recording *recording, void *data) {
  static const Ms__Profile empty = MS__PROFILE__INIT;
  moonscope_profile *profile = data;
  const Ms__Profile *latest =
      recording->n_profiles ? recording->profiles[recording->n_profiles - 1] : &empty;
  profile->message = ms_copy_message(&latest->base, &profile->arena);
  return profile->message ? 0 : ENOMEM;
}

static int end_texts_with_nuls(const Ms__Profile *message, ms_arena *arena) {
  for (size_t index = 0; index < message->n_functions; index++) {
    ms_end_with_nul(&message->functions[index]->name, arena);
    ms_end_with_nul(&message->functions[index]->source, arena);
  }
  for (size_t set = 0; set < message->n_label_sets; set++) {
    for (size_t index = 0; index < message->label_sets[set]->n_labels; index++) {
      ms_end_with_nul(&message->label_sets[set]->labels[index]->key, arena);
      ms_end_with_nul(&message->label_sets[set]->labels[index]->value, arena);
    }
  }
  return arena->failed ? ENOMEM : 0;
}

moonscope_profile *moonscope_profile_take(void) {
  moonscope_profile *profile = calloc(1, sizeof *profile);
  if (!profile) return NULL;
  int error = ms_profiler_lend(&(Ms__Recording)MS__RECORDING__INIT, copy_latest, profile);
  if (!error) error = end_texts_with_nuls(profile->message, &profile->arena);
  if (!error) error = ms_summarize_profile(&profile->summary, profile->message, &profile->arena);
  if (!error) return profile;
  moonscope_profile_free(profile);
  errno = error;
  return NULL;
}

void moonscope_profile_free(moonscope_profile *profile) {
  if (profile) ms_arena_free(&profile->arena);
  free(profile);
}

static moonscope_weight weight_of(ms_profile_weight weight) {
  return (moonscope_weight){weight.samples, weight.amount, weight.objects};
}

void moonscope_profile_totals(const moonscope_profile *profile, moonscope_profile_total *row) {
  const Ms__Profile *message = profile->message;
  *row = (moonscope_profile_total){(moonscope_profile_mode)message->mode, message->duration,
                                   weight_of(profile->summary.total),
                                   weight_of(ms_profile_weight_of(message->dropped)),
                                   weight_of(ms_profile_weight_of(message->unplaced))};
}

static moonscope_frame frame_of(const Ms__ProfileFunction *function, unsigned line) {
  const char *source =
      function->kind == MS__FRAME_KIND__FRAME_LUA ? (char *)function->source.data : NULL;
  return (moonscope_frame){(char *)function->name.data, source, line};
}

bool moonscope_profile_function(const moonscope_profile *profile, size_t index,
                                moonscope_profile_row *row) {
  if (index >= profile->summary.n_functions) return false;
  const ms_profile_row *found = &profile->summary.functions[index];
  *row = (moonscope_profile_row){frame_of(found->function, found->function->line),
                                 weight_of(found->self), weight_of(found->total)};
  return true;
}

bool moonscope_profile_stack(const moonscope_profile *profile, size_t index, moonscope_stack *row) {
  if (index >= profile->message->n_samples) return false;
  const Ms__Sample *sample = profile->message->samples[index];
  *row = (moonscope_stack){weight_of(ms_profile_weight_of(sample->weight)), sample->node,
                           sample->label_set};
  return true;
}

bool moonscope_profile_next_frame(const moonscope_profile *profile, moonscope_stack *stack,
                                  moonscope_frame *frame) {
  if (stack->next_frame == 0) return false;
  const Ms__StackNode *node = profile->message->nodes[stack->next_frame - 1];
  *frame = frame_of(profile->message->functions[node->function - 1], node->line);
  stack->next_frame = node->parent;
  return true;
}

bool moonscope_profile_label(const moonscope_profile *profile, const moonscope_stack *stack,
                             size_t index, const char **key, const char **value) {
  const Ms__LabelSet *set = stack->labels ? profile->message->label_sets[stack->labels - 1] : NULL;
  if (!set || index >= set->n_labels) return false;
  *key = (char *)set->labels[index]->key.data;
  *value = (char *)set->labels[index]->value.data;
  return true;
}
