#include "instrument/sources.h"

#include <stdlib.h>
#include <string.h>

#include "instrument/facts.h"
#include "instrument/state.h"
#include "vm/bytecode.h"
#include "vm/names.h"

size_t ms_count_functions(const ms_proto *proto) {
  size_t count = 1;
  for (int child = ms_vm_outline_of(proto).n_children; child-- > 0;)
    count += ms_count_functions(ms_vm_child(proto, child));
  return count;
}

static char *join(const ms_vm_name *name) {
  size_t size = 1;
  for (int part = 0; part < name->n_parts; part++) size += strlen(name->parts[part]) + 1;
  char *text = malloc(size), *end = text;
  for (int part = name->n_parts - 1; text && part >= 0; part--) {
    end = stpcpy(end, name->parts[part]);
    if (part > 0) *end++ = part == 1 && name->is_method ? ':' : '.';
  }
  return text;
}

// Names must be taken now: the code that gives them may be collected before they are wanted.
// Returns the record after those of `proto` and all within it, or NULL if memory ran out.
static ms_function *name_functions(const ms_proto *proto, ms_function *function) {
  int n_children = ms_vm_outline_of(proto).n_children;
  ms_function *next = function + 1;
  if (n_children == 0) return next;
  ms_vm_name *names = malloc((size_t)n_children * sizeof *names);
  if (!names || !ms_vm_name_children(proto, names)) next = NULL;
  for (int child = 0; next && child < n_children; child++) {
    bool named = names[child].n_parts > 0;
    if (named) next->name = join(&names[child]);
    next = named && !next->name ? NULL : name_functions(ms_vm_child(proto, child), next);
  }
  free(names);
  return next;
}

static ms_function *link_functions(ms_proto *proto, ms_function *function) {
  *ms_vm_function_record(proto) = function++;
  for (int child = 0, count = ms_vm_outline_of(proto).n_children; child < count; child++)
    function = link_functions(ms_vm_child(proto, child), function);
  return function;
}

static void free_source(ms_source *source) {
  for (size_t index = 0; index < source->n_functions; index++) {
    free(source->functions[index].name);
    ms_facts_free(source->functions[index].facts);
  }
  free(source->text);
  free(source);
}

// With no chunk, the functions get no names.
static ms_source *add_source(ms_state *state, const ms_proto *chunk, size_t n_functions,
                             const char *name, bool is_file, const ms_source_key *key) {
  size_t name_size = strlen(name) + 1;
  ms_source *source = calloc(1, sizeof *source + n_functions * sizeof(ms_function) + name_size);
  if (!source) return NULL;
  source->key = *key;
  source->state = state;
  source->serial = state->n_sources_made++;
  source->name = memcpy(source->functions + n_functions, name, name_size);
  source->is_file = is_file;
  source->n_functions = n_functions;
  for (size_t index = 0; index < n_functions; index++) source->functions[index].source = source;
  if (!chunk || name_functions(chunk, source->functions))
    HASH_ADD(hh, state->sources, key, sizeof source->key, source);
  if (source->hh.tbl) return source;
  free_source(source);
  return NULL;
}

ms_source *ms_source_adopt(ms_state *state, ms_proto *chunk, const char *name, bool is_file,
                           XXH128_hash_t content) {
  ms_source_key key = {content, XXH3_128bits_withSeed(name, strlen(name), is_file)};
  ms_source *source;
  HASH_FIND(hh, state->sources, &key, sizeof key, source);
  if (!source) source = add_source(state, chunk, ms_count_functions(chunk), name, is_file, &key);
  if (!source) return NULL;
  link_functions(chunk, source->functions);
  source->users += source->n_functions;
  return source;
}

ms_source *ms_source_invent(ms_state *state, const char *name, size_t n_functions) {
  ms_source *source = add_source(state, NULL, n_functions, name, false, &(ms_source_key){0});
  if (source) source->users = 1;
  return source;
}

void ms_source_charge(ms_source *source, size_t bytes) {
  if (source->standing != MS_KEPT) return;
  source->charged += bytes;
  source->state->kept_bytes += bytes;
}

void ms_source_release(ms_state *state, ms_source *source) {
  if (--source->users > 0) return;
  state->n_kept_chunks -= source->standing == MS_KEPT;
  state->kept_bytes -= source->charged;
  HASH_DEL(state->sources, source);
  free_source(source);
}
