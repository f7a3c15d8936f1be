#include "recording/code.h"

#include <errno.h>
#include <stdlib.h>

enum { N_OPERAND_KINDS = 4 };

// Where the next instruction's entries start in the columns.
typedef struct cursor {
  const Ms__Code *columns;
  size_t operand, span;
} cursor;

static bool columns_agree(const Ms__Code *c) {
  size_t n = c->n_opcodes, n_edges = c->n_edge_origin_steps;
  return c->n_line_steps == n && c->n_operand_counts == n && c->n_read_counts == n &&
         c->n_write_counts == n && c->n_operand_values == c->n_operand_types &&
         c->n_span_lengths == c->n_span_firsts && c->n_edge_distances == n_edges &&
         c->n_edge_flags == n_edges;
}

static bool decode_operand(cursor *at, ms_operand *operand) {
  const Ms__Code *c = at->columns;
  if (at->operand == c->n_operand_types) return false;
  uint32_t type = c->operand_types[at->operand];
  int32_t value = c->operand_values[at->operand++];
  if (type / N_OPERAND_KINDS > MS__FIELD__FIELD_SJ) return false;
  *operand = (ms_operand){type / N_OPERAND_KINDS, type % N_OPERAND_KINDS, value};
  switch (operand->kind) {
  case MS__OPERAND_KIND__OPERAND_IMMEDIATE: return true;
  case MS__OPERAND_KIND__OPERAND_CONSTANT: return value >= 0 && (size_t)value < c->n_constants;
  default: return value >= 0 && value < MS_MAX_REGISTERS;
  }
}

static bool decode_spans(cursor *at, ms_span *spans, size_t count) {
  const Ms__Code *c = at->columns;
  if (count > c->n_span_firsts - at->span) return false;
  for (size_t i = 0; i < count; i++, at->span++) {
    uint64_t first = c->span_firsts[at->span], length = c->span_lengths[at->span];
    if (first + length > MS_MAX_REGISTERS) return false;
    spans[i] = (ms_span){first, length};
  }
  return true;
}

static bool decode_instruction(cursor *at, size_t index, ms_instruction *instruction) {
  const Ms__Code *c = at->columns;
  if (c->operand_counts[index] > MS_MAX_OPERANDS || c->read_counts[index] > MS_MAX_READS ||
      c->write_counts[index] > MS_MAX_WRITES)
    return false;
  instruction->opcode = c->opcodes[index];
  instruction->n_operands = c->operand_counts[index];
  instruction->n_reads = c->read_counts[index];
  instruction->n_writes = c->write_counts[index];
  for (size_t i = 0; i < instruction->n_operands; i++)
    if (!decode_operand(at, &instruction->operands[i])) return false;
  return decode_spans(at, instruction->reads, instruction->n_reads) &&
         decode_spans(at, instruction->writes, instruction->n_writes);
}

static bool decode_instructions(ms_code *code, size_t n_opcodes) {
  const Ms__Code *c = code->columns;
  cursor at = {.columns = c};
  int64_t line = 0;
  for (size_t i = 0; i < code->n_instructions; i++) {
    line += c->line_steps[i];
    if (line < 0 || line > INT32_MAX) return false;
    if (c->opcodes[i] >= n_opcodes || c->opcodes[i] >= MS_MAX_OPCODES) return false;
    code->instructions[i + 1].line = line;
    if (!decode_instruction(&at, i, &code->instructions[i + 1])) return false;
  }
  return at.operand == c->n_operand_types && at.span == c->n_span_firsts;
}

static bool decode_edges(ms_code *code) {
  const Ms__Code *c = code->columns;
  int64_t origin = 0, last = (int64_t)code->n_instructions;
  for (size_t i = 0; i < code->n_edges; i++) {
    origin += c->edge_origin_steps[i];
    int64_t target = origin + c->edge_distances[i];
    if (origin > last || target < 1 || target > last) return false;
    code->edges[i] = (ms_edge){origin, target, c->edge_flags[i]};
  }
  return true;
}

static bool locals_fit(const Ms__Code *c) {
  for (size_t i = 0; i < c->n_locals; i++)
    if (c->locals[i]->register_index >= MS_MAX_REGISTERS) return false;
  return true;
}

static bool tallies_fit(const ms_code *code) {
  for (size_t i = 0; i < code->function->n_tallies; i++)
    if (code->function->tallies[i]->n_counts != code->n_edges) return false;
  return true;
}

int ms_code_decode(ms_code *code, const Ms__Function *function, size_t n_opcodes, ms_arena *arena) {
  ProtobufCAllocator allocator = ms_arena_allocator(arena);
  const Ms__Code *c = ms__code__unpack(&allocator, function->code.len, function->code.data);
  if (!c) return arena->failed ? ENOMEM : EBADMSG;
  if (!columns_agree(c)) return EBADMSG;
  *code = (ms_code){
      .function = function,
      .columns = c,
      .instructions = ms_arena_array(arena, c->n_opcodes + 1, sizeof(ms_instruction)),
      .edges = ms_arena_array(arena, c->n_edge_flags, sizeof(ms_edge)),
      .n_instructions = c->n_opcodes,
      .n_edges = c->n_edge_flags,
  };
  if (!code->instructions || !code->edges) return ENOMEM;
  bool sound = decode_instructions(code, n_opcodes) && decode_edges(code) && locals_fit(c) &&
               tallies_fit(code);
  return sound ? 0 : EBADMSG;
}

uint32_t ms_function_kinds(const Ms__Function *function) {
  uint32_t kinds = 0;
  for (size_t i = 0; i < function->n_tallies; i++) kinds |= function->tallies[i]->kinds;
  return kinds;
}

uint64_t ms_code_edge_count(const ms_code *code, size_t edge, uint32_t kind) {
  uint64_t count = 0;
  for (size_t i = 0; i < code->function->n_tallies; i++) {
    const Ms__Tally *tally = code->function->tallies[i];
    if (tally->kinds & kind) count = ms_add_counts(count, tally->counts[edge]);
  }
  return count;
}

uint64_t *ms_code_counts(const ms_code *code, uint32_t kind, ms_arena *arena) {
  uint64_t *counts = ms_arena_array(arena, code->n_instructions + 1, sizeof *counts);
  if (!counts) return NULL;
  for (size_t i = 0; i < code->n_edges; i++) {
    ms_edge edge = code->edges[i];
    uint64_t count = ms_code_edge_count(code, i, kind);
    counts[edge.target] = ms_add_counts(counts[edge.target], count);
    if (edge.origin == 0) counts[0] = ms_add_counts(counts[0], count);
  }
  return counts;
}

const char *ms_field_name(unsigned field) {
  static const char *const names[] = {"A", "B", "C", "Bx", "sJ"};
  return names[field];
}

// By hand, because snprintf would be half of what a small summary costs.
const char *ms_operand_text(ms_operand operand, char buffer[MS_OPERAND_TEXT_SIZE]) {
  char *start = buffer + MS_OPERAND_TEXT_SIZE;
  *--start = '\0';
  long long rest = llabs(operand.value);
  do *--start = (char)('0' + rest % 10);
  while (rest /= 10);
  if (operand.value < 0) *--start = '-';
  if (operand.kind == MS__OPERAND_KIND__OPERAND_REGISTER) *--start = 'R';
  if (operand.kind == MS__OPERAND_KIND__OPERAND_UPVALUE) *--start = 'U';
  return start;
}
