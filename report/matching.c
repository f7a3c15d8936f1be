#include "report/matching.h"

#include <stdlib.h>

#include "recording/path.h"

// What two functions must have in common, besides their own name or the lack of one.
enum { SOURCE = 1, FILE_NAME = 2, SHAPE = 4, LINE = 8 };
// Further conditions: that they have a name, or that each side has as many that are alike.
enum { NAMED = 16, AS_MANY = 32 };

// Each rule pairs what those before it left over, in order of line. The surest come first.
static const unsigned rules[] = {
    SOURCE | SHAPE | AS_MANY, SOURCE | SHAPE | LINE, SOURCE | SHAPE,
    SOURCE | AS_MANY,         SOURCE | LINE,         SOURCE | NAMED,
    FILE_NAME | SHAPE,        SHAPE | NAMED,         FILE_NAME | AS_MANY,
};

typedef struct single {
  const ms_counted_function *counted;
  uint64_t key; // Under the present rule.
  int side;
  bool is_paired;
} single;

typedef struct matcher {
  single *singles;
  ms_change *changes;
  size_t n_singles, n_changes;
} matcher;

static uint64_t key_of(const ms_counted_function *counted, unsigned rule) {
  const Ms__Function *function = counted->function;
  uint64_t numbers[] = {function->ordinal == 0, rule & SHAPE ? counted->shape : 0,
                        rule & LINE ? function->line : 0};
  uint64_t key = ms_text_hash((ms_text){(const char *)numbers, sizeof numbers}, 0);
  if (rule & SOURCE) key = ms_text_hash(counted->source->name, key);
  if (rule & FILE_NAME) key = ms_text_hash(ms_path_last(counted->source->name), key);
  return ms_text_hash(ms_text_of_bytes(function->name), key);
}

static int compare_singles(const void *left, const void *right) {
  const single *a = left, *b = right;
  int order = MS_ASCENDING(a->key, b->key);
  if (!order) order = a->side - b->side;
  if (!order) order = MS_ASCENDING(a->counted->function->line, b->counted->function->line);
  if (!order) order = MS_ASCENDING(a->counted->function->ordinal, b->counted->function->ordinal);
  if (!order) order = MS_ASCENDING(a->counted->instructions, b->counted->instructions);
  return order ?: MS_ASCENDING(a->counted, b->counted);
}

static void enter(ms_change *change, single *member) {
  member->is_paired = true;
  change->name = member->counted->name;
  change->functions[member->side] = member->counted;
  change->counts[member->side] = member->counted->instructions;
}

// The group has its old functions first.
static void pair_group(matcher *m, single *group, size_t size, unsigned rule) {
  size_t n_old = 0;
  while (n_old < size && group[n_old].side == MS_OLD) n_old++;
  if (rule & AS_MANY && 2 * n_old != size) return;
  if (rule & NAMED && group->counted->function->name.len == 0) return;
  for (size_t i = 0; i < n_old && n_old + i < size; i++) {
    enter(&m->changes[m->n_changes], &group[i]);
    enter(&m->changes[m->n_changes++], &group[n_old + i]);
  }
}

static void apply(matcher *m, unsigned rule) {
  single *all = m->singles;
  for (size_t i = 0; i < m->n_singles; i++) all[i].key = key_of(all[i].counted, rule);
  qsort(all, m->n_singles, sizeof *all, compare_singles);
  for (size_t start = 0, end = 0; start < m->n_singles; start = end) {
    while (end < m->n_singles && all[end].key == all[start].key) end++;
    pair_group(m, all + start, end - start, rule);
  }
  size_t left = 0;
  for (size_t i = 0; i < m->n_singles; i++)
    if (!all[i].is_paired) all[left++] = all[i];
  m->n_singles = left;
}

ms_change *ms_match_functions(const ms_diff_side sides[MS_N_SIDES], size_t *count,
                              ms_arena *arena) {
  size_t total = sides[MS_OLD].n_functions + sides[MS_NEW].n_functions;
  matcher m = {.singles = ms_arena_array(arena, total, sizeof(single)),
               .changes = ms_arena_array(arena, total, sizeof(ms_change))};
  if (!m.singles || !m.changes) return NULL;
  for (int side = 0; side < MS_N_SIDES; side++)
    for (size_t i = 0; i < sides[side].n_functions; i++)
      m.singles[m.n_singles++] = (single){&sides[side].functions[i], .side = side};
  for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) apply(&m, rules[i]);
  for (size_t i = 0; i < m.n_singles; i++) enter(&m.changes[m.n_changes++], &m.singles[i]);
  *count = m.n_changes;
  return m.changes;
}
