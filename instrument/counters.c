// The three switches, and counts of single calls.
#include <errno.h>
#include <stdlib.h>

#include "instrument/snapshot.h"
#include "instrument/source_text.h"
#include "instrument/thread.h"
#include "instrument/usage.h"
#include "instrument/whole_run.h"

static void turn_switches(ms_state *state, unsigned counters, bool on) {
  ms_meter_turn(state, &state->switches, counters & MS_COUNTER_KINDS, on);
  ms_state_changed(state);
}

void moonscope_counters_start(lua_State *L, unsigned counters) {
  turn_switches(ms_state_of(L), counters, true);
}

void moonscope_counters_stop(lua_State *L, unsigned counters) {
  turn_switches(ms_state_of(L), counters, false);
}

void moonscope_counters_clear(lua_State *L, unsigned counters) {
  ms_state *state = ms_state_of(L);
  ms_meter_clear(state, &state->switches, counters & MS_COUNTER_KINDS);
}

bool moonscope_counters_running(lua_State *L, unsigned counters) {
  return !(counters & MS_COUNTER_KINDS & ~ms_state_of(L)->switches.on);
}

moonscope_usage *moonscope_usage_take(lua_State *L) {
  ms_state *state = ms_state_of(L);
  return ms_usage_of(state, &state->switches);
}

int moonscope_save(lua_State *L, const char *path) {
  ms_state *state = ms_state_of(L);
  ms_sources_recover_files(state);
  return ms_snapshot_save(state, &state->switches, MS_ALL_KINDS, path);
}

typedef struct count {
  ms_scope scope;
  ms_meter meter;
} count;

static void set_count_running(ms_state *state, ms_scope *scope, bool running) {
  ms_meter_turn(state, &((count *)scope)->meter, MS_COUNTER_KINDS, running);
  ms_state_changed(state);
}

static void destroy_count(ms_state *state, ms_scope *scope) {
  ms_meter_discard(state, &((count *)scope)->meter);
  ms_state_changed(state);
  free(scope);
}

static const ms_scope_type count_type = {set_count_running, destroy_count};

int moonscope_count_begin(lua_State *L) {
  count *count = calloc(1, sizeof *count);
  if (!count || !ms_scope_open(L, &count->scope, &count_type)) {
    free(count);
    return ENOMEM;
  }
  set_count_running(ms_state_of(L), &count->scope, true);
  return 0;
}

moonscope_usage *moonscope_count_end(lua_State *L) {
  ms_scope *scope = ms_scope_take(L, &count_type);
  if (!scope) {
    errno = EINVAL;
    return NULL;
  }
  moonscope_usage *usage = ms_usage_of(ms_state_of(L), &((count *)scope)->meter);
  int error = errno;
  destroy_count(ms_state_of(L), scope);
  errno = error;
  return usage;
}
