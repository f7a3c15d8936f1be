#include "report/profile_figures.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "recording/code.h"

const char *const ms_mode_names[] = {"cpu", "wall", "alloc", NULL};

const Ms__Profile *ms_next_profile(const ms_report *report, size_t *index) {
  while (report->recording && *index < report->recording->n_profiles) {
    const Ms__Profile *profile = report->recording->profiles[(*index)++];
    if (!report->mode || strcmp(report->mode, ms_mode_names[profile->mode]) == 0) return profile;
  }
  return NULL;
}

static uint64_t hash_of(ProtobufCBinaryData bytes, uint64_t seed) {
  return ms_text_hash(ms_text_of_bytes(bytes), seed);
}

static void add_part(ms_map *parts, uint64_t key, ms_profile_part part, ms_arena *arena) {
  ms_map_entry *entry = ms_map_at(parts, arena, key);
  if (entry && entry->item)
    ms_profile_weight_add(&((ms_profile_part *)entry->item)->weight, part.weight);
  else if (entry)
    entry->item = ms_arena_copy(arena, &part, sizeof part);
}

static int compare_parts(const void *left, const void *right) {
  const ms_profile_part *a = left, *b = right;
  return MS_ASCENDING(b->weight.amount, a->weight.amount) ?: MS_ASCENDING(a->line, b->line);
}

static ms_profile_parts list_parts(const ms_map *parts, ms_arena *arena) {
  ms_profile_part *items = ms_arena_array(arena, parts->size, sizeof *items);
  if (arena->failed) return (ms_profile_parts){0};
  for (size_t i = 0; i < parts->size; i++) items[i] = *(ms_profile_part *)parts->entries[i].item;
  qsort(items, parts->size, sizeof *items, compare_parts);
  return (ms_profile_parts){items, parts->size};
}

// What holds of the stack that ends at a node.
typedef struct stack {
  const Ms__StackNode *lua_frame; // The innermost, or NULL.
  bool is_cut;
} stack;

static stack *describe_stacks(const Ms__Profile *profile, ms_arena *arena) {
  stack *stacks = ms_arena_array(arena, profile->n_nodes + 1, sizeof *stacks);
  for (size_t i = 0; stacks && i < profile->n_nodes; i++) {
    const Ms__StackNode *node = profile->nodes[i];
    Ms__FrameKind kind = profile->functions[node->function - 1]->kind;
    stacks[i + 1] = stacks[node->parent];
    if (kind == MS__FRAME_KIND__FRAME_LUA) stacks[i + 1].lua_frame = node;
    if (kind == MS__FRAME_KIND__FRAME_OMITTED) stacks[i + 1] = (stack){.is_cut = true};
  }
  return stacks;
}

static void divide_samples(ms_profile_figures *f) {
  const Ms__Profile *profile = f->profile;
  const stack *stacks = describe_stacks(profile, &f->arena);
  ms_map lines = {0}, labels = {0};
  for (size_t i = 0; stacks && i < profile->n_samples; i++) {
    const Ms__Sample *sample = profile->samples[i];
    ms_profile_weight weight = ms_profile_weight_of(sample->weight);
    if (sample->node == 0) ms_profile_weight_add(&f->frameless, weight);
    if (stacks[sample->node].is_cut) ms_profile_weight_add(&f->cut, weight);
    const Ms__StackNode *frame = stacks[sample->node].lua_frame;
    if (frame)
      add_part(
          &lines, (uint64_t)frame->function << 32 | frame->line,
          (ms_profile_part){weight, profile->functions[frame->function - 1], frame->line, NULL},
          &f->arena);
    const Ms__LabelSet *set = sample->label_set ? profile->label_sets[sample->label_set - 1] : NULL;
    for (size_t j = 0; set && j < set->n_labels; j++)
      add_part(&labels, hash_of(set->labels[j]->value, hash_of(set->labels[j]->key, 0)),
               (ms_profile_part){weight, .label = set->labels[j]}, &f->arena);
  }
  f->lines = list_parts(&lines, &f->arena);
  f->labels = list_parts(&labels, &f->arena);
}

int ms_figure_profile(ms_profile_figures *f, const Ms__Recording *recording,
                      const Ms__Profile *profile) {
  *f = (ms_profile_figures){
      .profile = profile,
      .is_alloc = profile->mode == MS__PROFILE_MODE__MODE_ALLOC,
      .dropped = ms_profile_weight_of(profile->dropped),
      .unplaced = ms_profile_weight_of(profile->unplaced),
  };
  int error = ms_summarize_profile(&f->summary, profile, &f->arena);
  if (error) return error;
  double samples = (double)f->summary.total.samples, amount = (double)f->summary.total.amount;
  if (samples > 0 && amount > 0) f->rate = f->is_alloc ? amount / samples : samples * 1e9 / amount;
  f->versions = ms_number_versions(recording, &f->arena);
  divide_samples(f);
  return f->arena.failed ? ENOMEM : 0;
}
