#include "recording/profile_merge.h"

#include <errno.h>
#include <stdlib.h>

#include "recording/code.h"
#include "recording/path.h"

// Items are in maps by hash. One whose key is taken has the next that is free.
typedef bool equality(const void *a, const void *b);

// An entry with no item is new. NULL if memory runs out.
static ms_map_entry *find(ms_map *map, uint64_t key, const void *item, equality *are_equal,
                          ms_arena *arena) {
  ms_map_entry *entry;
  while ((entry = ms_map_at(map, arena, key++)) && entry->item)
    if (are_equal(entry->item, item)) break;
  return entry;
}

static uint32_t number_of(const ms_map *map, const ms_map_entry *entry) {
  return entry ? (uint32_t)(entry - map->entries) + 1 : 0;
}

static int compare_bytes(ProtobufCBinaryData a, ProtobufCBinaryData b) {
  return ms_text_compare(ms_text_of_bytes(a), ms_text_of_bytes(b));
}

static bool is_anonymous(const Ms__ProfileFunction *function) {
  return ms_is_place_in(ms_text_of_bytes(function->name), ms_text_of_bytes(function->source));
}

// A file's folder is no part of the key, so that it can be found under another and be renamed.
static uint64_t key_of_function(const Ms__ProfileFunction *function) {
  ms_text source = ms_text_of_bytes(function->source);
  uint64_t key = ms_text_hash(ms_place_is_in_file(source) ? ms_path_last(source) : source,
                              function->version + function->line);
  return is_anonymous(function) ? key : ms_text_hash(ms_text_of_bytes(function->name), key);
}

static bool is_same_function(const void *left, const void *right) {
  const Ms__ProfileFunction *a = left, *b = right;
  return a->kind == b->kind && a->version == b->version && a->line == b->line &&
         compare_bytes(a->name, b->name) == 0 && compare_bytes(a->source, b->source) == 0;
}

static void rename_function(Ms__ProfileFunction *function, const ms_renaming *renaming) {
  if (is_anonymous(function)) function->name = ms_rename_place(renaming, function->name);
  function->source = ms_rename_place(renaming, function->source);
}

static void keep_names(Ms__ProfileFunction *function, ms_arena *arena) {
  function->name = ms_copy_bytes(function->name, arena);
  function->source = ms_copy_bytes(function->source, arena);
}

static uint32_t add_function(ms_profile_sum *sum, const Ms__ProfileFunction *given,
                             const ms_renaming *renaming, ms_arena *arena) {
  Ms__ProfileFunction function = MS__PROFILE_FUNCTION__INIT;
  function.kind = given->kind;
  function.name = given->name;
  function.source = given->source;
  function.version = given->version;
  function.line = given->line;
  rename_function(&function, renaming);
  ms_map_entry *entry =
      find(&sum->functions, key_of_function(&function), &function, is_same_function, arena);
  if (entry && !entry->item) {
    keep_names(&function, arena);
    entry->item = ms_arena_copy(arena, &function, sizeof function);
  }
  return number_of(&sum->functions, entry);
}

static bool is_same_node(const void *left, const void *right) {
  const Ms__StackNode *a = left, *b = right;
  return a->parent == b->parent && a->function == b->function && a->line == b->line;
}

static uint32_t add_node(ms_profile_sum *sum, uint32_t parent, uint32_t function, uint32_t line,
                         ms_arena *arena) {
  Ms__StackNode node = MS__STACK_NODE__INIT;
  node.parent = parent;
  node.function = function;
  node.line = line;
  const uint32_t fields[] = {parent, function, line};
  uint64_t key = ms_text_hash((ms_text){(const char *)fields, sizeof fields}, 0);
  ms_map_entry *entry = find(&sum->nodes, key, &node, is_same_node, arena);
  if (entry && !entry->item) entry->item = ms_arena_copy(arena, &node, sizeof node);
  return number_of(&sum->nodes, entry);
}

static int compare_labels(const void *left, const void *right) {
  const Ms__Label *a = *(Ms__Label *const *)left, *b = *(Ms__Label *const *)right;
  return compare_bytes(a->key, b->key) ?: compare_bytes(a->value, b->value);
}

static bool is_same_label_set(const void *left, const void *right) {
  const Ms__LabelSet *a = left, *b = right;
  for (size_t i = 0; a->n_labels == b->n_labels && i < a->n_labels; i++)
    if (compare_labels(&a->labels[i], &b->labels[i]) != 0) return false;
  return a->n_labels == b->n_labels;
}

static Ms__LabelSet *copy_label_set(const Ms__LabelSet *set, ms_arena *arena) {
  Ms__LabelSet copy = MS__LABEL_SET__INIT;
  copy.labels = ms_arena_array(arena, set->n_labels, sizeof(void *));
  for (; copy.labels && copy.n_labels < set->n_labels; copy.n_labels++) {
    Ms__Label label = MS__LABEL__INIT;
    label.key = ms_copy_bytes(set->labels[copy.n_labels]->key, arena);
    label.value = ms_copy_bytes(set->labels[copy.n_labels]->value, arena);
    copy.labels[copy.n_labels] = ms_arena_copy(arena, &label, sizeof label);
  }
  return arena->failed ? NULL : ms_arena_copy(arena, &copy, sizeof copy);
}

// The order in which labels were set does not matter.
static uint32_t add_label_set(ms_profile_sum *sum, const Ms__LabelSet *given, ms_arena *arena,
                              ms_arena *scratch) {
  Ms__LabelSet *set = copy_label_set(given, scratch);
  if (!set || set->n_labels == 0) return 0;
  qsort(set->labels, set->n_labels, sizeof(void *), compare_labels);
  uint64_t key = 0;
  for (size_t i = 0; i < set->n_labels; i++)
    key = ms_text_hash(ms_text_of_bytes(set->labels[i]->value),
                       ms_text_hash(ms_text_of_bytes(set->labels[i]->key), key));
  ms_map_entry *entry = find(&sum->label_sets, key, set, is_same_label_set, arena);
  if (entry && !entry->item) entry->item = copy_label_set(set, arena);
  return number_of(&sum->label_sets, entry);
}

static void add_weight(Ms__Weight *sum, const Ms__Weight *weight) {
  if (!weight) return;
  sum->samples = ms_add_counts(sum->samples, weight->samples);
  sum->amount = ms_add_counts(sum->amount, weight->amount);
  sum->objects = ms_add_counts(sum->objects, weight->objects);
}

static void add_sample(ms_profile_sum *sum, uint32_t node, uint32_t label_set,
                       const Ms__Weight *weight, ms_arena *arena) {
  static const Ms__Weight nothing = MS__WEIGHT__INIT;
  ms_map_entry *entry = ms_map_at(&sum->samples, arena, (uint64_t)label_set << 32 | node);
  if (entry && !entry->item) {
    Ms__Sample sample = MS__SAMPLE__INIT;
    sample.node = node;
    sample.label_set = label_set;
    sample.weight = ms_arena_copy(arena, &nothing, sizeof nothing);
    entry->item = ms_arena_copy(arena, &sample, sizeof sample);
  }
  if (entry && !arena->failed) add_weight(((Ms__Sample *)entry->item)->weight, weight);
}

// Where the rates that were asked for differ, the sum has none.
static void add_header(ms_profile_sum *sum, const Ms__Profile *profile) {
  Ms__Profile *message = &sum->message;
  bool is_first = sum->n_profiles++ == 0;
  if (is_first) {
    ms__profile__init(message);
    ms__weight__init(&sum->dropped);
    ms__weight__init(&sum->unplaced);
  }
  message->mode = profile->mode;
  message->hz = is_first || message->hz == profile->hz ? profile->hz : 0;
  message->interval = is_first || message->interval == profile->interval ? profile->interval : 0;
  message->duration = ms_add_counts(message->duration, profile->duration);
  add_weight(&sum->dropped, profile->dropped);
  add_weight(&sum->unplaced, profile->unplaced);
}

int ms_profile_sum_add(ms_profile_sum *sum, const Ms__Profile *profile, const ms_renaming *renaming,
                       ms_arena *arena) {
  // From the profile's numbers to the sum's. 0 stays 0.
  ms_arena *scratch = renaming->arena;
  uint32_t *functions = ms_arena_array(scratch, profile->n_functions + 1, sizeof *functions);
  uint32_t *nodes = ms_arena_array(scratch, profile->n_nodes + 1, sizeof *nodes);
  uint32_t *sets = ms_arena_array(scratch, profile->n_label_sets + 1, sizeof *sets);
  if (!functions || !nodes || !sets) return ENOMEM;
  add_header(sum, profile);
  for (size_t i = 0; i < profile->n_functions; i++)
    functions[i + 1] = add_function(sum, profile->functions[i], renaming, arena);
  for (size_t i = 0; i < profile->n_nodes; i++) {
    const Ms__StackNode *node = profile->nodes[i];
    nodes[i + 1] = add_node(sum, nodes[node->parent], functions[node->function], node->line, arena);
  }
  for (size_t i = 0; i < profile->n_label_sets; i++)
    sets[i + 1] = add_label_set(sum, profile->label_sets[i], arena, scratch);
  for (size_t i = 0; i < profile->n_samples; i++) {
    const Ms__Sample *sample = profile->samples[i];
    add_sample(sum, nodes[sample->node], sets[sample->label_set], sample->weight, arena);
  }
  return arena->failed || scratch->failed ? ENOMEM : 0;
}

void ms_profile_sum_vote(const ms_profile_sum *sum, const Ms__Profile *profile, ms_ballot *ballot) {
  for (size_t i = 0; i < profile->n_functions; i++) {
    const Ms__ProfileFunction *function = profile->functions[i];
    ms_text source = ms_text_of_bytes(function->source);
    const ms_map_entry *entry = ms_map_find(&sum->functions, key_of_function(function));
    const Ms__ProfileFunction *twin = entry ? entry->item : NULL;
    if (twin && twin->version == function->version && ms_place_is_in_file(source))
      ms_ballot_add(ballot, source, ms_text_of_bytes(twin->source));
  }
}

void ms_profile_sum_rename(ms_profile_sum *sum, const ms_renaming *renaming, ms_arena *arena) {
  for (size_t i = 0; i < sum->functions.size; i++) {
    rename_function(sum->functions.entries[i].item, renaming);
    keep_names(sum->functions.entries[i].item, arena);
  }
}

static void *list_items(const ms_map *map, size_t *count, ms_arena *arena) {
  void **items = ms_arena_array(arena, *count = map->size, sizeof *items);
  for (size_t i = 0; items && i < map->size; i++) items[i] = map->entries[i].item;
  return items;
}

Ms__Profile *ms_profile_sum_result(ms_profile_sum *sum, ms_arena *arena) {
  Ms__Profile *message = &sum->message;
  message->functions = list_items(&sum->functions, &message->n_functions, arena);
  message->nodes = list_items(&sum->nodes, &message->n_nodes, arena);
  message->label_sets = list_items(&sum->label_sets, &message->n_label_sets, arena);
  message->samples = list_items(&sum->samples, &message->n_samples, arena);
  message->dropped = &sum->dropped;
  message->unplaced = &sum->unplaced;
  return message;
}
