// Coverage is one more kind of count. What sets it apart is that it knows of code that has not run.
#include "instrument/coverage.h"

#include <errno.h>
#include <stdlib.h>

#include "instrument/facts.h"
#include "instrument/snapshot.h"
#include "instrument/source_text.h"
#include "instrument/whole_run.h"
#include "recording/coverage.h"

enum { COVERAGE = MS__KIND__KIND_COVERAGE };

static void enrol(ms_meter *meter, const ms_proto *proto) {
  ms_function *function = ms_vm_function_of(proto);
  if (!function || !ms_facts_capture(function, proto, true)) {
    meter->incomplete |= COVERAGE;
  } else if (function->source->standing != MS_PAST_THE_BOUND) {
    ms_meter_tally(meter, COVERAGE, function);
  }
}

static void enrol_with_children(ms_meter *meter, const ms_proto *proto) {
  enrol(meter, proto);
  for (int child = ms_vm_outline_of(proto).n_children; child-- > 0;)
    enrol_with_children(meter, ms_vm_child(proto, child));
}

void ms_cover_chunk(ms_state *state, const ms_proto *chunk) {
  state->coverage_knows_all &= (state->switches.on & COVERAGE) != 0;
  ms_meter *meter;
  DL_FOREACH (state->meters, meter) {
    if (meter->on & COVERAGE) enrol_with_children(meter, chunk);
  }
}

// A main chunk from earlier has most likely run already, and is here only until it is collected.
static void enrol_unless_main(const ms_proto *proto, void *meter) {
  const ms_function *function = ms_vm_function_of(proto);
  if (function && function != function->source->functions) enrol(meter, proto);
}

static ms_meter *meter_of(lua_State *L) {
  return &ms_state_of(L)->switches;
}

static void enrol_what_is_loaded(lua_State *L) {
  ms_state *state = ms_state_of(L);
  if (state->coverage_knows_all || !moonscope_coverage_running(L)) return;
  ms_run_lock(state);
  ms_vm_each_proto(L, enrol_unless_main, meter_of(L));
  ms_run_unlock(state);
  state->coverage_knows_all = true;
}

void moonscope_coverage_start(lua_State *L) {
  ms_meter_turn(ms_state_of(L), meter_of(L), COVERAGE, true);
  ms_state_changed(ms_state_of(L));
  enrol_what_is_loaded(L);
}

void moonscope_coverage_stop(lua_State *L) {
  ms_meter_turn(ms_state_of(L), meter_of(L), COVERAGE, false);
  ms_state_changed(ms_state_of(L));
}

bool moonscope_coverage_running(lua_State *L) {
  return meter_of(L)->on & COVERAGE;
}

void moonscope_coverage_clear(lua_State *L) {
  ms_meter_clear(ms_state_of(L), meter_of(L), COVERAGE);
  ms_state_of(L)->coverage_knows_all = false;
  enrol_what_is_loaded(L);
}

struct moonscope_coverage {
  ms_arena arena;
  ms_named_source *names;
  ms_coverage *sources;
  size_t n_sources;
};

static int fill(moonscope_coverage *coverage, const Ms__Recording *recording) {
  ms_arena *arena = &coverage->arena;
  coverage->n_sources = recording->n_sources;
  coverage->names = ms_name_sources(recording, arena);
  coverage->sources = ms_arena_array(arena, recording->n_sources, sizeof *coverage->sources);
  int error = arena->failed ? ENOMEM : 0;
  for (size_t index = 0; !error && index < recording->n_sources; index++)
    error =
        ms_cover(&coverage->sources[index], coverage->names[index].source, MS_OPCODE_COUNT, arena);
  return error;
}

moonscope_coverage *moonscope_coverage_take(lua_State *L) {
  ms_state *state = ms_state_of(L);
  ms_sources_recover_files(state); // For luacov's comments.
  Ms__Recording *recording = ms_snapshot(state, meter_of(L), COVERAGE);
  moonscope_coverage *coverage =
      recording && !recording->is_incomplete ? calloc(1, sizeof *coverage) : NULL;
  int error = coverage ? fill(coverage, recording) : ENOMEM;
  ms_release(recording);
  if (!error) return coverage;
  moonscope_coverage_free(coverage);
  errno = error;
  return NULL;
}

void moonscope_coverage_free(moonscope_coverage *coverage) {
  if (coverage) ms_arena_free(&coverage->arena);
  free(coverage);
}

const char *moonscope_coverage_source(const moonscope_coverage *coverage, size_t source) {
  return source < coverage->n_sources ? coverage->names[source].name.data : NULL;
}

static const ms_coverage *source_at(const moonscope_coverage *coverage, size_t source) {
  static const ms_coverage nothing;
  return source < coverage->n_sources ? &coverage->sources[source] : &nothing;
}

bool moonscope_coverage_line(const moonscope_coverage *coverage, size_t source, size_t index,
                             moonscope_line_hits *row) {
  const ms_coverage *all = source_at(coverage, source);
  if (index >= all->n_lines) return false;
  *row = (moonscope_line_hits){all->lines[index].line, all->lines[index].hits};
  return true;
}

bool moonscope_coverage_branch(const moonscope_coverage *coverage, size_t source, size_t index,
                               moonscope_branch_hits *row) {
  const ms_coverage *all = source_at(coverage, source);
  if (index >= all->n_branches) return false;
  const ms_branch_hits *branch = &all->branches[index];
  *row = (moonscope_branch_hits){branch->line, branch->when_true, branch->when_false};
  return true;
}

bool moonscope_coverage_function(const moonscope_coverage *coverage, size_t source, size_t index,
                                 moonscope_function_hits *row) {
  const ms_coverage *all = source_at(coverage, source);
  if (index >= all->n_functions) return false;
  const ms_function_hits *function = &all->functions[index];
  *row = (moonscope_function_hits){function->name.data, function->line, function->calls};
  return true;
}
