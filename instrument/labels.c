#include "instrument/labels.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "instrument/profiler.h"
#include "instrument/thread.h"
#include "vm/observer.h"
#include "vm/sampling.h"

void ms_label_release(ms_label *label) {
  while (label && --label->users == 0) {
    ms_label *outer = label->outer;
    free(label);
    label = outer;
  }
}

static ms_label *share(ms_label *label) {
  if (label) label->users++;
  return label;
}

static bool has_key(const ms_label *const *labels, size_t count, const char *key) {
  while (count-- > 0)
    if (strcmp(labels[count]->key, key) == 0) return true;
  return false;
}

static size_t add_labels(lua_State *L, const ms_label **labels, size_t count) {
  const ms_thread *thread = L ? ms_fields_of(L)->record : NULL;
  for (const ms_label *label = thread ? thread->labels : NULL; label; label = label->outer)
    if (count < MS_MAX_LABELS && !has_key(labels, count, label->key)) labels[count++] = label;
  return count;
}

size_t ms_labels_in_force(lua_State *L, const ms_label *labels[MS_MAX_LABELS]) {
  size_t count = add_labels(ms_running_here.thread, labels, add_labels(L, labels, 0));
  for (const ms_entry *entry = ms_running_here.outer; entry; entry = entry->outer)
    count = add_labels(entry->thread, labels, count);
  return count;
}

void ms_observe_new_thread(ms_thread *maker, lua_State *made) {
  ms_thread *thread = maker->labels ? ms_thread_of(made) : NULL;
  if (thread) thread->labels = share(maker->labels);
}

typedef struct label_scope {
  ms_scope scope;
  ms_thread *thread;
  ms_label *outer_labels;
} label_scope;

static void destroy_scope(ms_state *state, ms_scope *scope) {
  (void)state;
  label_scope *own = (label_scope *)scope;
  ms_label_release(own->thread->labels);
  own->thread->labels = own->outer_labels;
  free(own);
}

static const ms_scope_type label_type = {.destroy = destroy_scope};

static ms_label *new_label(const char *key, const char *value, ms_label *outer) {
  size_t key_size = strlen(key) + 1, size = key_size + strlen(value) + 1;
  ms_label *label = malloc(sizeof *label + size);
  if (!label) {
    ms_label_release(outer);
    return NULL;
  }
  *label = (ms_label){outer, 1, label->key + key_size, size};
  stpcpy(stpcpy(label->key, key) + 1, value);
  return label;
}

// A copy of a list without one key. So a chain of coroutines that each set it again stays short.
static ms_label *without_key(ms_label *list, const char *key, size_t *count, int *error) {
  if (!list) return NULL;
  ms_label *rest = without_key(list->outer, key, count, error);
  if (strcmp(list->key, key) == 0) return rest;
  ++*count;
  if (rest == list->outer) {
    ms_label_release(rest);
    return share(list);
  }
  ms_label *copy = new_label(list->key, list->value, rest);
  if (!copy) *error = ENOMEM;
  return copy;
}

int moonscope_label_begin(lua_State *L, const char *key, const char *value) {
  ms_thread *thread = ms_thread_of(L);
  if (!thread) return ENOMEM;
  int error = 0;
  size_t count = 0;
  ms_label *labels = new_label(key, value, without_key(thread->labels, key, &count, &error));
  label_scope *scope = malloc(sizeof *scope);
  if (count >= MS_MAX_LABELS) error = E2BIG;
  if (error || !labels || !scope || !ms_scope_open(L, &scope->scope, &label_type)) {
    ms_label_release(labels);
    free(scope);
    return error ?: ENOMEM;
  }
  ms_profiler_settle();
  thread->state->has_labels = true;
  scope->thread = thread;
  scope->outer_labels = thread->labels;
  thread->labels = labels;
  return 0;
}

bool moonscope_label_end(lua_State *L) {
  ms_scope *scope = ms_scope_take(L, &label_type);
  if (!scope) return false;
  ms_profiler_settle();
  destroy_scope(ms_state_of(L), scope);
  return true;
}
