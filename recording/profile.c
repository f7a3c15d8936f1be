#include "recording/profile.h"

#include <errno.h>
#include <stdlib.h>

#include "recording/code.h"

ms_profile_weight ms_profile_weight_of(const Ms__Weight *weight) {
  if (!weight) return (ms_profile_weight){0};
  return (ms_profile_weight){weight->samples, weight->amount, weight->objects};
}

void ms_profile_weight_add(ms_profile_weight *sum, ms_profile_weight weight) {
  sum->samples = ms_add_counts(sum->samples, weight.samples);
  sum->amount = ms_add_counts(sum->amount, weight.amount);
  sum->objects = ms_add_counts(sum->objects, weight.objects);
}

bool ms_profile_is_sound(const Ms__Profile *profile) {
  if ((unsigned)profile->mode > MS__PROFILE_MODE__MODE_ALLOC) return false;
  for (size_t index = 0; index < profile->n_nodes; index++) {
    const Ms__StackNode *node = profile->nodes[index];
    if (node->parent > index || node->function == 0 || node->function > profile->n_functions)
      return false;
  }
  for (size_t index = 0; index < profile->n_samples; index++) {
    const Ms__Sample *sample = profile->samples[index];
    if (sample->node > profile->n_nodes || sample->label_set > profile->n_label_sets) return false;
  }
  return true;
}

// A node of the tree, by number. Number 0 is the root, above every stack.
typedef struct branch {
  uint32_t next_child, sibling;
  ms_profile_weight weight; // Its own, and then that of all within it.
} branch;

// Walks the tree with no recursion. A function's total grows when its outermost node is left.
static void add_totals(const Ms__Profile *profile, branch *tree, uint32_t *times_entered,
                       ms_profile_row *rows) {
  for (uint32_t number = 0;;) {
    uint32_t child = tree[number].next_child;
    if (child) {
      tree[number].next_child = tree[child].sibling;
      times_entered[profile->nodes[child - 1]->function - 1]++;
      number = child;
    } else if (number == 0) {
      return;
    } else {
      const Ms__StackNode *node = profile->nodes[number - 1];
      if (--times_entered[node->function - 1] == 0)
        ms_profile_weight_add(&rows[node->function - 1].total, tree[number].weight);
      ms_profile_weight_add(&tree[node->parent].weight, tree[number].weight);
      number = node->parent;
    }
  }
}

static int compare_rows(const void *left, const void *right) {
  const ms_profile_row *a = left, *b = right;
  if (a->self.amount != b->self.amount) return a->self.amount < b->self.amount ? 1 : -1;
  if (a->total.amount != b->total.amount) return a->total.amount < b->total.amount ? 1 : -1;
  return (a->function->line > b->function->line) - (a->function->line < b->function->line);
}

int ms_summarize_profile(ms_profile_summary *summary, const Ms__Profile *profile, ms_arena *arena) {
  if (!ms_profile_is_sound(profile)) return EBADMSG;
  branch *tree = ms_arena_array(arena, profile->n_nodes + 1, sizeof *tree);
  uint32_t *times_entered = ms_arena_array(arena, profile->n_functions, sizeof *times_entered);
  ms_profile_row *rows = ms_arena_array(arena, profile->n_functions, sizeof *rows);
  if (!tree || !times_entered || !rows) return ENOMEM;

  for (uint32_t number = 1; number <= profile->n_nodes; number++) {
    branch *parent = &tree[profile->nodes[number - 1]->parent];
    tree[number].sibling = parent->next_child;
    parent->next_child = number;
  }
  for (size_t index = 0; index < profile->n_samples; index++) {
    const Ms__Sample *sample = profile->samples[index];
    ms_profile_weight weight = ms_profile_weight_of(sample->weight);
    ms_profile_weight_add(&tree[sample->node].weight, weight);
    if (sample->node)
      ms_profile_weight_add(&rows[profile->nodes[sample->node - 1]->function - 1].self, weight);
  }
  add_totals(profile, tree, times_entered, rows);

  *summary = (ms_profile_summary){.total = tree[0].weight, .functions = rows};
  ms_profile_weight_add(&summary->total, ms_profile_weight_of(profile->dropped));
  ms_profile_weight_add(&summary->total, ms_profile_weight_of(profile->unplaced));
  for (size_t index = 0; index < profile->n_functions; index++) {
    rows[index].function = profile->functions[index];
    if (rows[index].total.samples > 0) rows[summary->n_functions++] = rows[index];
  }
  qsort(rows, summary->n_functions, sizeof *rows, compare_rows);
  return 0;
}
