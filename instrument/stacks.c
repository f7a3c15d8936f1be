#include "instrument/stacks.h"

#include <stdlib.h>
#include <string.h>

#include "instrument/function_names.h"
#include "instrument/labels.h"
#include "recording/file.h"
#include "vm/bytecode.h"

_Static_assert((int)MS_MAX_STACK <= (int)MS_MAX_STACK_DEPTH, "a reader takes every stack");

// An entry of any of the four tables. Whatever its message points to follows it in memory.
typedef struct ms_stack_item {
  XXH128_hash_t key;
  UT_hash_handle hh;
  uint32_t number; // From 1.
  union {
    Ms__ProfileFunction function;
    Ms__StackNode node;
    Ms__LabelSet labels;
    struct {
      Ms__Sample sample;
      Ms__Weight weight;
    };
  };
  void *rest[];
} item;

static item *find(item *table, XXH128_hash_t key) {
  item *found;
  HASH_FIND(hh, table, &key, sizeof key, found);
  return found;
}

static item *add(ms_stacks *stacks, item **table, XXH128_hash_t key, size_t extra) {
  item *added = stacks->bytes < MS_MAX_PROFILE_BYTES ? malloc(sizeof *added + extra) : NULL;
  if (!added) return NULL;
  added->key = key;
  added->number = HASH_COUNT(*table) + 1;
  HASH_ADD(hh, *table, key, sizeof key, added);
  if (!added->hh.tbl) {
    free(added);
    return NULL;
  }
  stacks->bytes += sizeof *added + extra;
  return added;
}

static ProtobufCBinaryData copy_text(char **room, const char *text) {
  ProtobufCBinaryData copy = {strlen(text), (uint8_t *)*room};
  *room = mempcpy(*room, text, copy.len);
  return copy;
}

static const char *name_of(const ms_stack_frame *frame, char buffer[MS_NAME_BUFFER_SIZE]) {
  switch (frame->kind) {
  case MS_LUA_FRAME: return ms_lua_function_name(frame->proto, buffer);
  case MS_C_FRAME: return ms_c_function_name(frame->thread, frame->frame) ?: "(C function)";
  case MS_COLLECTOR_FRAME: return "(garbage collector)";
  default: return "(more frames)";
  }
}

static const item *function_of(ms_stacks *stacks, const ms_stack_frame *frame) {
  char buffer[MS_NAME_BUFFER_SIZE];
  const ms_function *function = frame->proto ? ms_vm_function_of(frame->proto) : NULL;
  if (frame->proto && !function) return NULL; // Memory ran out when it was loaded.
  const ms_source *source = function ? function->source : NULL;
  const char *name = source ? NULL : name_of(frame, buffer);
  XXH128_hash_t key = source ? (XXH128_hash_t){source->key.content.low64 ^ source->key.name.low64,
                                               (uint64_t)(function - source->functions)}
                             : XXH3_128bits_withSeed(name, strlen(name), frame->kind);
  item *entry = find(stacks->functions, key);
  if (entry) return entry;

  if (!name) name = name_of(frame, buffer);
  const char *source_name = source ? source->name : "";
  entry = add(stacks, &stacks->functions, key, strlen(name) + strlen(source_name));
  if (!entry) return NULL;
  char *room = (char *)entry->rest;
  ms__profile_function__init(&entry->function);
  entry->function.kind = (Ms__FrameKind)frame->kind;
  entry->function.name = copy_text(&room, name);
  entry->function.source = copy_text(&room, source_name);
  if (source) {
    entry->function.version = source->key.content.low64;
    entry->function.line = (uint32_t)ms_vm_outline_of(frame->proto).line;
  }
  return entry;
}

static const item *node_of(ms_stacks *stacks, uint32_t parent, const ms_stack_frame *frame) {
  const item *function = function_of(stacks, frame);
  if (!function) return NULL;
  XXH128_hash_t key = {(uint64_t)parent << 32 | function->number, (uint64_t)frame->line};
  item *entry = find(stacks->nodes, key);
  if (entry || !(entry = add(stacks, &stacks->nodes, key, 0))) return entry;
  ms__stack_node__init(&entry->node);
  entry->node.parent = parent;
  entry->node.function = function->number;
  entry->node.line = (uint32_t)frame->line;
  return entry;
}

static const item *label_set_of(ms_stacks *stacks, const ms_label *const *labels, size_t count) {
  XXH128_hash_t key = {0};
  size_t size = count * (sizeof(Ms__Label *) + sizeof(Ms__Label));
  for (size_t index = 0; index < count; index++) {
    key = XXH3_128bits_withSeed(labels[index]->key, labels[index]->size, key.low64 ^ key.high64);
    size += labels[index]->size;
  }
  item *entry = find(stacks->label_sets, key);
  if (entry || !(entry = add(stacks, &stacks->label_sets, key, size))) return entry;
  ms__label_set__init(&entry->labels);
  entry->labels.n_labels = count;
  entry->labels.labels = (Ms__Label **)entry->rest;
  Ms__Label *message = (Ms__Label *)(entry->rest + count);
  char *room = (char *)(message + count);
  for (size_t index = 0; index < count; index++, message++) {
    ms__label__init(message);
    message->key = copy_text(&room, labels[index]->key);
    message->value = copy_text(&room, labels[index]->value);
    entry->labels.labels[index] = message;
  }
  return entry;
}

// An interpreter runs everything under a C function of its own, which says nothing.
static bool is_hosts_entry(const ms_stack_frame *root) {
  return root->kind == MS_C_FRAME && !ms_c_function_name(root->thread, root->frame);
}

static Ms__Weight *weight_of(ms_stacks *stacks, const ms_pause *pause) {
  ms_stack_frame frames[MS_MAX_STACK];
  uint32_t node = 0;
  size_t count = ms_vm_read_stack(pause, frames);
  if (count > 1 && is_hosts_entry(&frames[count - 1])) count--;
  while (count-- > 0) {
    const item *entry = node_of(stacks, node, &frames[count]);
    if (!entry) return NULL;
    node = entry->number;
  }
  const ms_label *labels[MS_MAX_LABELS];
  size_t n_labels = ms_labels_in_force(pause->thread, labels);
  const item *label_set = n_labels > 0 ? label_set_of(stacks, labels, n_labels) : NULL;
  if (n_labels > 0 && !label_set) return NULL;

  XXH128_hash_t key = {node, label_set ? label_set->number : 0};
  item *entry = find(stacks->samples, key);
  if (entry) return &entry->weight;
  if (!(entry = add(stacks, &stacks->samples, key, 0))) return NULL;
  ms__sample__init(&entry->sample);
  ms__weight__init(&entry->weight);
  entry->sample.node = node;
  entry->sample.label_set = (uint32_t)key.high64;
  return entry->sample.weight = &entry->weight;
}

static void add_weight(Ms__Weight *sum, ms_weight weight) {
  sum->samples += weight.samples;
  sum->amount += weight.amount;
  sum->objects += weight.objects;
}

void ms_stacks_add(ms_stacks *stacks, const ms_pause *pause, ms_weight weight) {
  add_weight(weight_of(stacks, pause) ?: &stacks->dropped, weight);
}

void ms_stacks_clear(ms_stacks *stacks) {
  MS_HASH_FREE(stacks->functions, free);
  MS_HASH_FREE(stacks->nodes, free);
  MS_HASH_FREE(stacks->label_sets, free);
  MS_HASH_FREE(stacks->samples, free);
  *stacks = (ms_stacks){0};
}

// Every kind of message lies at the same place in an item.
static void *list_messages(item *table, void ***room, size_t *count) {
  void **list = *room;
  for (item *each = table; each; each = each->hh.next) list[(*count)++] = &each->node;
  *room += *count;
  return list;
}

Ms__Profile *ms_stacks_describe(const ms_stacks *stacks, ms_weight unplaced) {
  size_t count = HASH_COUNT(stacks->functions) + HASH_COUNT(stacks->nodes) +
                 HASH_COUNT(stacks->label_sets) + HASH_COUNT(stacks->samples);
  Ms__Profile *profile =
      ms_allocate(sizeof *profile + 2 * sizeof(Ms__Weight) + count * sizeof(void *));
  if (!profile) return NULL;
  ms__profile__init(profile);
  Ms__Weight *weights = (Ms__Weight *)(profile + 1);
  ms__weight__init(profile->dropped = &weights[0]);
  ms__weight__init(profile->unplaced = &weights[1]);
  const Ms__Weight *dropped = &stacks->dropped;
  add_weight(profile->dropped, (ms_weight){dropped->samples, dropped->amount, dropped->objects});
  add_weight(profile->unplaced, unplaced);
  void **room = (void **)(weights + 2);
  profile->functions = list_messages(stacks->functions, &room, &profile->n_functions);
  profile->nodes = list_messages(stacks->nodes, &room, &profile->n_nodes);
  profile->label_sets = list_messages(stacks->label_sets, &room, &profile->n_label_sets);
  profile->samples = list_messages(stacks->samples, &room, &profile->n_samples);
  return profile;
}
