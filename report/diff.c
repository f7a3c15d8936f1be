#include "report/diff.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/matching.h"

static uint64_t shape_of(const ms_code *code) {
  uint64_t hash = 0;
  for (size_t pc = 1; pc <= code->n_instructions; pc++) {
    const ms_instruction *at = &code->instructions[pc];
    int32_t words[1 + MS_MAX_OPERANDS] = {at->opcode};
    for (size_t i = 0; i < at->n_operands; i++) words[1 + i] = at->operands[i].value;
    hash = ms_text_hash((ms_text){(const char *)words, sizeof words}, hash);
  }
  for (size_t i = 0; i < code->n_constants; i++)
    hash = ms_text_hash(ms_text_of_bytes(code->constants[i]), hash);
  return hash;
}

static int count_function(ms_diff_side *side, ms_counted_function *counted, ms_arena *scratch) {
  ms_arena_reset(scratch);
  ms_code code;
  int error = ms_code_decode(&code, counted->function, side->recording->n_opcodes, scratch);
  if (error) return error;
  const uint64_t *counts = ms_code_counts(&code, MS__KIND__KIND_INSN, scratch);
  if (!counts) return ENOMEM;
  for (size_t pc = 1; pc <= code.n_instructions; pc++) {
    uint64_t *of_opcode = &side->by_opcode[code.instructions[pc].opcode];
    *of_opcode = ms_add_counts(*of_opcode, counts[pc]);
    counted->instructions = ms_add_counts(counted->instructions, counts[pc]);
  }
  counted->calls = counts[0];
  counted->shape = shape_of(&code);
  side->instructions = ms_add_counts(side->instructions, counted->instructions);
  return 0;
}

static int count_source(ms_diff_side *side, const ms_named_source *source, ms_arena *arena,
                        ms_arena *scratch) {
  for (size_t i = 0; i < source->source->n_functions; i++) {
    ms_counted_function counted = {source->source->functions[i], .source = source};
    int error = count_function(side, &counted, scratch);
    if (error) return error;
    if (counted.instructions == 0) continue;
    counted.name = ms_name_function(counted.function, source->name, arena);
    if (!counted.name.data) return ENOMEM;
    side->functions[side->n_functions++] = counted;
  }
  return 0;
}

int ms_diff_count(ms_diff_side *side, const Ms__Recording *recording, ms_arena *arena) {
  size_t n_functions = 0;
  for (size_t i = 0; i < recording->n_sources; i++)
    n_functions += recording->sources[i]->n_functions;
  *side = (ms_diff_side){recording,
                         .functions = ms_arena_array(arena, n_functions, sizeof *side->functions)};
  const ms_named_source *sources = ms_name_sources(recording, arena);
  int error = side->functions && sources ? 0 : ENOMEM;
  ms_arena scratch = {0};
  for (size_t i = 0; !error && i < recording->n_sources; i++)
    error = count_source(side, &sources[i], arena, &scratch);
  ms_arena_free(&scratch);
  return error;
}

uint64_t ms_change_size(const ms_change *change) {
  uint64_t old = change->counts[MS_OLD], new = change->counts[MS_NEW];
  return new > old ? new - old : old - new;
}

double ms_change_percent(const ms_change *change) {
  uint64_t old = change->counts[MS_OLD], new = change->counts[MS_NEW];
  if (old == 0) return new > 0 ? INFINITY : 0;
  return (new >= old ? 100 : -100) * (double)ms_change_size(change) / (double)old;
}

static int compare_changes(const void *left, const void *right) {
  const ms_change *a = left, *b = right;
  int order = MS_ASCENDING(ms_change_size(b), ms_change_size(a));
  if (!order) order = MS_ASCENDING(ms_change_percent(b), ms_change_percent(a));
  if (!order) order = ms_text_compare(a->name, b->name);
  return order
             ?: MS_ASCENDING((uintptr_t)ms_changed_function(a), (uintptr_t)ms_changed_function(b));
}

// Sorts, and returns how many changed.
static size_t rank(ms_change *changes, size_t count) {
  qsort(changes, count, sizeof *changes, compare_changes);
  while (count > 0 && ms_change_size(&changes[count - 1]) == 0) count--;
  return count;
}

// By name, since two releases of Lua may number them differently.
static size_t pair_opcodes(ms_change *changes, const ms_diff_side sides[MS_N_SIDES]) {
  size_t count = 0;
  for (int side = 0; side < MS_N_SIDES; side++) {
    for (size_t i = 0; i < sides[side].recording->n_opcodes; i++) {
      const char *name = sides[side].recording->opcodes[i];
      size_t found = 0;
      while (found < count && strcmp(changes[found].name.data, name) != 0) found++;
      if (found == count) changes[count++].name = ms_text_of(name);
      changes[found].counts[side] = sides[side].by_opcode[i];
    }
  }
  return count;
}

bool ms_diff_compare(ms_diff *diff, const ms_diff_side sides[MS_N_SIDES], ms_arena *arena) {
  *diff = (ms_diff){
      .sides = sides,
      .total.counts = {sides[MS_OLD].instructions, sides[MS_NEW].instructions},
      .opcodes = ms_arena_array(arena, MS_N_SIDES, MS_MAX_OPCODES * sizeof(ms_change)),
  };
  diff->functions = ms_match_functions(sides, &diff->n_functions, arena);
  if (!diff->opcodes || !diff->functions) return false;
  diff->n_functions = rank(diff->functions, diff->n_functions);
  diff->n_opcodes = rank(diff->opcodes, pair_opcodes(diff->opcodes, sides));
  return true;
}
