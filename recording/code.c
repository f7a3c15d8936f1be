#include "recording/code.h"

#include <errno.h>
#include <stdlib.h>

#include "recording/number.h"
#include "recording/text.h"
#include "recording/wire.h"

// A column that runs out gives zeros, and is found to have failed at the end.
typedef struct decoder {
  ms_code *code;
  ms_wire columns[MS_CODE_FIELDS];
  size_t n_entries[MS_CODE_FIELDS];
} decoder;

static inline uint64_t next(decoder *d, int column) {
  return ms_wire_varint(&d->columns[column]);
}

// For a list of names, the column is the rest of the message from its first entry.
static bool find_columns(decoder *d, ms_wire wire) {
  ms_wire_field field;
  for (ms_wire rest = wire; ms_wire_next(&wire, &field); rest = wire) {
    uint64_t number = field.tag / MS_WIRE_TYPES;
    if (number < MS_OPCODES_COLUMN || number >= MS_CODE_FIELDS) continue;
    if (field.tag % MS_WIRE_TYPES != MS_BYTES) return false;
    if (d->n_entries[number]++ == 0)
      d->columns[number] = number < MS_CONSTANTS ? field.content : rest;
    else if (number < MS_CONSTANTS)
      return false;
  }
  return !wire.failed;
}

static ms_wire next_entry(decoder *d, int list) {
  for (ms_wire_field field; ms_wire_next(&d->columns[list], &field);)
    if (field.tag == (uint64_t)MS_TAG(list, MS_BYTES)) return field.content;
  return (ms_wire){0};
}

static bool decode_local(ms_wire wire, ms_local *local) {
  for (ms_wire_field field; ms_wire_next(&wire, &field);) {
    if (field.tag == MS_TAG(1, MS_BYTES)) local->name = ms_wire_bytes(field.content);
    if (field.tag == MS_TAG(2, MS_VARINT)) local->register_index = field.number;
    if (field.tag == MS_TAG(3, MS_VARINT)) local->first_pc = field.number;
    if (field.tag == MS_TAG(4, MS_VARINT)) local->last_pc = field.number;
  }
  return !wire.failed && local->register_index < MS_MAX_REGISTERS;
}

static bool decode_names(decoder *d) {
  ms_code *code = d->code;
  for (size_t i = 0; i < code->n_constants; i++)
    code->constants[i] = ms_wire_bytes(next_entry(d, MS_CONSTANTS));
  for (size_t i = 0; i < code->n_upvalues; i++)
    code->upvalues[i] = ms_wire_bytes(next_entry(d, MS_UPVALUES));
  for (size_t i = 0; i < code->n_locals; i++)
    if (!decode_local(next_entry(d, MS_LOCALS), &code->locals[i])) return false;
  return true;
}

static bool decode_operand(decoder *d, ms_operand *operand) {
  uint64_t type = next(d, MS_OPERAND_TYPES);
  int32_t value = ms_wire_signed(&d->columns[MS_OPERAND_VALUES]);
  if (type / MS_OPERAND_KINDS > MS__FIELD__FIELD_SJ) return false;
  *operand = (ms_operand){type / MS_OPERAND_KINDS, type % MS_OPERAND_KINDS, value};
  switch (type % MS_OPERAND_KINDS) {
  case MS__OPERAND_KIND__OPERAND_IMMEDIATE: return true;
  case MS__OPERAND_KIND__OPERAND_CONSTANT:
    return value >= 0 && (size_t)value < d->code->n_constants;
  default: return value >= 0 && value < MS_MAX_REGISTERS;
  }
}

static inline bool decode_spans(decoder *d, ms_span *spans, size_t count) {
  for (size_t i = 0; i < count; i++) {
    uint64_t first = next(d, MS_SPAN_FIRSTS), length = next(d, MS_SPAN_LENGTHS);
    if (first > MS_MAX_REGISTERS || length > MS_MAX_REGISTERS - first) return false;
    spans[i] = (ms_span){first, length};
  }
  return true;
}

static bool decode_instruction(decoder *d, size_t n_opcodes, ms_instruction *instruction) {
  uint64_t opcode = next(d, MS_OPCODES_COLUMN), n_operands = next(d, MS_OPERAND_COUNTS);
  uint64_t n_reads = next(d, MS_READ_COUNTS), n_writes = next(d, MS_WRITE_COUNTS);
  if (opcode >= n_opcodes || opcode >= MS_MAX_OPCODES || n_operands > MS_MAX_OPERANDS ||
      n_reads > MS_MAX_READS || n_writes > MS_MAX_WRITES)
    return false;
  instruction->opcode = opcode;
  instruction->n_operands = n_operands;
  instruction->n_reads = n_reads;
  instruction->n_writes = n_writes;
  for (size_t i = 0; i < n_operands; i++)
    if (!decode_operand(d, &instruction->operands[i])) return false;
  return decode_spans(d, instruction->reads, n_reads) &&
         decode_spans(d, instruction->writes, n_writes);
}

static bool decode_instructions(decoder *d, size_t n_opcodes) {
  int64_t line = 0;
  for (size_t pc = 1; pc <= d->code->n_instructions; pc++) {
    line += ms_wire_signed(&d->columns[MS_LINE_STEPS]);
    if (line < 0 || line > INT32_MAX) return false;
    d->code->instructions[pc].line = line;
    if (!decode_instruction(d, n_opcodes, &d->code->instructions[pc])) return false;
  }
  return true;
}

static bool decode_edges(decoder *d) {
  int64_t origin = 0, last = (int64_t)d->code->n_instructions;
  for (size_t i = 0; i < d->code->n_edges; i++) {
    origin += (uint32_t)next(d, MS_EDGE_ORIGIN_STEPS);
    int64_t target = origin + ms_wire_signed(&d->columns[MS_EDGE_DISTANCES]);
    if (origin > last || target < 1 || target > last) return false;
    d->code->edges[i] = (ms_edge){origin, target, next(d, MS_EDGE_FLAGS)};
  }
  return true;
}

static bool columns_agree(const decoder *d) {
  for (int column = MS_OPCODES_COLUMN; column < MS_CONSTANTS; column++)
    if (!ms_wire_is_used_up(&d->columns[column])) return false;
  return true;
}

static bool tallies_fit(const ms_code *code) {
  for (size_t i = 0; i < code->function->n_tallies; i++)
    if (code->function->tallies[i]->n_counts != code->n_edges) return false;
  return true;
}

static bool make_room(ms_code *code, ms_arena *arena) {
  code->instructions = ms_arena_array(arena, code->n_instructions + 1, sizeof(ms_instruction));
  code->edges = ms_arena_take(arena, code->n_edges * sizeof(ms_edge));
  code->constants = ms_arena_take(arena, code->n_constants * sizeof *code->constants);
  code->upvalues = ms_arena_take(arena, code->n_upvalues * sizeof *code->upvalues);
  code->locals = ms_arena_array(arena, code->n_locals, sizeof(ms_local));
  return code->instructions && code->edges && code->constants && code->upvalues && code->locals;
}

int ms_code_decode(ms_code *code, const Ms__Function *function, size_t n_opcodes, ms_arena *arena) {
  decoder d = {.code = code};
  if (!find_columns(&d, ms_wire_of(function->code))) return EBADMSG;
  *code = (ms_code){
      .function = function,
      .n_instructions = ms_wire_count_varints(d.columns[MS_OPCODES_COLUMN]),
      .n_edges = ms_wire_count_varints(d.columns[MS_EDGE_FLAGS]),
      .n_constants = d.n_entries[MS_CONSTANTS],
      .n_upvalues = d.n_entries[MS_UPVALUES],
      .n_locals = d.n_entries[MS_LOCALS],
  };
  if (!make_room(code, arena)) return ENOMEM;
  bool sound = decode_names(&d) && decode_instructions(&d, n_opcodes) && decode_edges(&d) &&
               columns_agree(&d) && tallies_fit(code);
  return sound ? 0 : EBADMSG;
}

uint32_t ms_function_kinds(const Ms__Function *function) {
  uint32_t kinds = 0;
  for (size_t i = 0; i < function->n_tallies; i++) kinds |= function->tallies[i]->kinds;
  return kinds;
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

const char *ms_operand_text(ms_operand operand, char buffer[MS_OPERAND_TEXT_SIZE]) {
  char *end = buffer;
  if (operand.kind == MS__OPERAND_KIND__OPERAND_REGISTER) *end++ = 'R';
  if (operand.kind == MS__OPERAND_KIND__OPERAND_UPVALUE) *end++ = 'U';
  if (operand.value < 0) *end++ = '-';
  *ms_write_decimal(end, llabs(operand.value)) = '\0';
  return buffer;
}
