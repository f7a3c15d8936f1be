#include "instrument/filter.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "instrument/sites.h"
#include "instrument/thread.h"

static const char *without_dot_slash(const char *path) {
  while (strncmp(path, "./", 2) == 0) path += 2;
  return path;
}

// A source answers to its name in reports, and to the name that it was loaded under.
static bool glob_matches(const char *glob, const ms_proto *proto) {
  if (!proto) return fnmatch(glob, "[C]", 0) == 0;
  const ms_function *function = ms_vm_function_of(proto);
  if (function && fnmatch(glob, function->source->name, 0) == 0) return true;
  const char *name = ms_vm_outline_of(proto).source;
  return name && *name == '@' && fnmatch(glob, without_dot_slash(name + 1), 0) == 0;
}

static bool is_target(const ms_filter *filter, const ms_proto *proto) {
  const ms_function *first = ms_vm_function_of(filter->targets[0]);
  const ms_function *function = proto ? ms_vm_function_of(proto) : NULL;
  if (!function || function->source != first->source) return false;
  size_t index = (size_t)(function - first);
  return index < filter->n_targets && filter->targets[index] == proto;
}

bool ms_filter_covers(const ms_filter *filter, const ms_proto *proto) {
  if (!filter) return true;
  if (filter->n_targets > 0 && !is_target(filter, proto)) return false;
  return !filter->glob || glob_matches(filter->glob, proto);
}

static void add_targets(ms_filter *filter, const ms_proto *proto) {
  filter->targets[filter->n_targets++] = proto;
  for (int child = 0, count = ms_vm_outline_of(proto).n_children; child < count; child++)
    add_targets(filter, ms_vm_child(proto, child));
}

static const char *check_targets(const ms_filter *filter) {
  bool line_has_code = false;
  for (size_t index = 0; index < filter->n_targets; index++) {
    const ms_proto *proto = filter->targets[index];
    const ms_site *sites = ms_sites_of(proto);
    if (!sites) return MS_NO_MEMORY;
    for (size_t slot = 0, count = ms_vm_slot_count(proto); slot < count; slot++) {
      unsigned events = ms_site_events(&sites[slot], filter->line);
      if (events & filter->events) return NULL;
      line_has_code |= events != 0;
    }
  }
  if (!line_has_code) return "the target has no code on that line";
  return filter->line ? "that line of the target cannot fire any of these events"
                      : "the target cannot fire any of these events: it has no tests";
}

static const char *check_options(lua_State *L, const moonscope_filter *options, unsigned *events) {
  if (options->size < sizeof *options) return "the filter's size field is not set";
  if (options->thread && ms_state_of(options->thread) != ms_state_of(L))
    return "the thread belongs to another Lua state";
  if (options->target) {
    if (!ms_vm_proto_at(L, options->target))
      return lua_iscfunction(L, options->target)
                 ? "the target is a C function, and must be a Lua function"
                 : "the target must be a Lua function";
    *events &= MS_FUNCTION_EVENTS;
    if (!*events)
      return "a target cannot fire any of these events, only line, call, return, instruction "
             "and branch";
  }
  if (options->line) {
    if (options->line < 0) return "a line must be 1 or more";
    if (!options->target && !options->source) return "a line needs a target or a source";
    *events &= MS_INSTRUCTION_EVENTS;
    if (!*events)
      return "a line cannot fire any of these events, only line, instruction and branch";
  }
  if (options->source && !glob_matches(options->source, NULL)) *events &= ~MS_C_EVENTS;
  return *events ? NULL
                 : "that source cannot fire any of these events: a C function's source is [C]";
}

static const char *fill(ms_filter *filter, lua_State *L, const moonscope_filter *options) {
  filter->line = options->line;
  if (options->source && !(filter->glob = strdup(without_dot_slash(options->source))))
    return MS_NO_MEMORY;
  if (options->thread) {
    const ms_thread *thread = ms_thread_of(options->thread);
    if (!thread) return MS_NO_MEMORY;
    filter->thread_id = thread->id;
  }
  if (!options->target) return NULL;
  add_targets(filter, ms_vm_proto_at(L, options->target));
  ms_vm_set_code_anchor(L, options->target, &filter->target_anchor);
  DL_APPEND(ms_vm_engine(L)->anchors, &filter->target_anchor);
  return check_targets(filter);
}

const char *ms_filter_new(lua_State *L, const moonscope_filter *options, unsigned events,
                          ms_filter **result) {
  const char *refusal = check_options(L, options, &events);
  if (refusal) return refusal;
  size_t n_targets = options->target ? ms_count_functions(ms_vm_proto_at(L, options->target)) : 0;
  ms_filter *filter = calloc(1, sizeof *filter + n_targets * sizeof(ms_proto *));
  if (!filter) return MS_NO_MEMORY;
  filter->events = events;
  filter->users = 1;
  refusal = fill(filter, L, options);
  if (refusal) {
    ms_filter_release(ms_vm_engine(L), filter);
  } else {
    *result = filter;
  }
  return refusal;
}

ms_filter *ms_filter_share(ms_filter *filter) {
  if (filter) filter->users++;
  return filter;
}

void ms_filter_release(ms_engine *engine, ms_filter *filter) {
  if (!filter || --filter->users > 0) return;
  if (filter->n_targets > 0) DL_DELETE(engine->anchors, &filter->target_anchor);
  free(filter->glob);
  free(filter);
}
