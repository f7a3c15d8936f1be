// ms.profiler, ms.label, ms.memory and the user probe.
#include <errno.h>
#include <lauxlib.h>
#include <string.h>

#include "bindings/bindings.h"

static const char *const mode_names[] = {"cpu", "wall", "alloc", NULL};

static moonscope_profile_mode read_mode(lua_State *L) {
  int mode = 0;
  while (mode_names[mode] && strcmp(ms_string_or_empty(L, -1), mode_names[mode]) != 0) mode++;
  ms_expect_option(L, 1, mode_names[mode], "\"cpu\", \"wall\" or \"alloc\"");
  return (moonscope_profile_mode)mode;
}

static int start(lua_State *L) {
  moonscope_profile_options options = {.size = sizeof options};
  for (bool more = ms_first_option(L, 1); more; more = ms_next_option(L, 1)) {
    const char *name = ms_string_or_empty(L, -2);
    if (strcmp(name, "mode") == 0) {
      options.mode = read_mode(L);
    } else if (strcmp(name, "hz") == 0) {
      options.hz = ms_check_option_range(L, 1, 1, MOONSCOPE_MAX_HZ);
    } else if (strcmp(name, "interval") == 0) {
      options.interval = ms_check_option_range(L, 1, 1, MOONSCOPE_MAX_INTERVAL);
    } else {
      ms_refuse_option(L, 1, "the options are mode, hz, interval");
    }
  }
  const char *refusal = moonscope_profiler_start(&options);
  return refusal ? luaL_error(L, "cannot start the profiler: %s", refusal) : 0;
}

static int stop(lua_State *L) {
  (void)L;
  moonscope_profiler_stop();
  return 0;
}

static int running(lua_State *L) {
  lua_pushboolean(L, moonscope_profiler_running());
  return 1;
}

static int clear(lua_State *L) {
  (void)L;
  moonscope_profiler_clear();
  return 0;
}

static void set_amount(lua_State *L, const char *key, uint64_t amount, bool is_bytes) {
  if (is_bytes) {
    ms_set_count(L, key, amount);
  } else {
    ms_set_seconds(L, key, amount);
  }
}

static void set_weight(lua_State *L, moonscope_weight weight, bool is_bytes) {
  ms_set_count(L, "samples", weight.samples);
  set_amount(L, "total", weight.amount, is_bytes);
  if (is_bytes) ms_set_count(L, "objects", weight.objects);
}

static void push_frame(lua_State *L, moonscope_frame frame) {
  lua_createtable(L, 0, 3);
  ms_set_text(L, "name", frame.name);
  ms_set_text(L, "source", frame.source);
  if (frame.source) ms_set_count(L, "line", frame.line);
}

static void set_functions(lua_State *L, const moonscope_profile *profile, bool is_bytes) {
  lua_newtable(L);
  moonscope_profile_row row;
  for (size_t index = 0; moonscope_profile_function(profile, index, &row); index++) {
    push_frame(L, row.function);
    set_weight(L, row.total, is_bytes);
    set_amount(L, "self", row.self.amount, is_bytes);
    lua_rawseti(L, -2, (lua_Integer)index + 1);
  }
  lua_setfield(L, -2, "functions");
}

static void push_stack(lua_State *L, const moonscope_profile *profile, moonscope_stack stack) {
  lua_newtable(L);
  lua_newtable(L);
  const char *key, *value;
  for (size_t index = 0; moonscope_profile_label(profile, &stack, index, &key, &value); index++)
    ms_set_text(L, key, value);
  lua_setfield(L, -2, "labels");
  lua_newtable(L);
  moonscope_frame frame;
  for (lua_Integer depth = 1; moonscope_profile_next_frame(profile, &stack, &frame); depth++) {
    push_frame(L, frame);
    lua_rawseti(L, -2, depth);
  }
  lua_setfield(L, -2, "frames");
}

static void set_stacks(lua_State *L, const moonscope_profile *profile, bool is_bytes) {
  lua_newtable(L);
  moonscope_stack stack;
  for (size_t index = 0; moonscope_profile_stack(profile, index, &stack); index++) {
    push_stack(L, profile, stack);
    set_weight(L, stack.weight, is_bytes);
    lua_rawseti(L, -2, (lua_Integer)index + 1);
  }
  lua_setfield(L, -2, "stacks");
}

static void release(void *profile) {
  moonscope_profile_free(profile);
}

static int snapshot(lua_State *L) {
  ms_owner *owner = ms_push_owner(L, release);
  const moonscope_profile *profile = ms_own(L, owner, moonscope_profile_take());
  moonscope_profile_total totals;
  moonscope_profile_totals(profile, &totals);
  bool is_bytes = totals.mode == MOONSCOPE_PROFILE_ALLOC;
  lua_newtable(L);
  ms_set_text(L, "mode", mode_names[totals.mode]);
  ms_set_seconds(L, "duration", totals.duration);
  set_weight(L, totals.all, is_bytes);
  set_amount(L, "dropped", totals.dropped.amount, is_bytes);
  set_amount(L, "unplaced", totals.unplaced.amount, is_bytes);
  set_functions(L, profile, is_bytes);
  set_stacks(L, profile, is_bytes);
  ms_drop_owner(L, owner);
  return 1;
}

static int label(lua_State *L) {
  const char *key = ms_check_c_string(L, 1), *value = ms_check_c_string(L, 2);
  ms_check_callable(L, 3);
  int error = moonscope_label_begin(L, key, value);
  if (error)
    return luaL_error(L,
                      error == E2BIG ? "too many labels (the limit is 32)" : "not enough memory");
  return ms_call_to_the_end(L, 3);
}

static int memory(lua_State *L) {
  moonscope_memory memory;
  moonscope_memory_of(L, &memory);
  lua_createtable(L, 0, 4);
  ms_set_count(L, "heap", memory.heap);
  if (memory.has_jemalloc) {
    ms_set_count(L, "allocated", memory.allocated);
    ms_set_count(L, "resident", memory.resident);
    ms_set_count(L, "retained", memory.retained);
  }
  return 1;
}

static int probe(lua_State *L) {
  moonscope_probe(luaL_checkstring(L, 1), luaL_optstring(L, 2, ""), luaL_optinteger(L, 3, 0));
  return 0;
}

static int probe_enabled(lua_State *L) {
  lua_pushboolean(L, moonscope_probe_enabled());
  return 1;
}

void ms_bind_profiler(lua_State *L) {
  static const luaL_Reg switches[] = {{"start", start},       {"stop", stop},
                                      {"running", running},   {"clear", clear},
                                      {"snapshot", snapshot}, {NULL, NULL}};
  static const luaL_Reg functions[] = {{"label", label},
                                       {"memory", memory},
                                       {"probe", probe},
                                       {"probe_enabled", probe_enabled},
                                       {NULL, NULL}};
  luaL_newlib(L, switches);
  lua_setfield(L, -2, "profiler");
  luaL_setfuncs(L, functions, 0);
}
