// A function's Code, decoded and checked, so that whoever uses it can trust every index in it.
#ifndef MS_RECORDING_CODE_H
#define MS_RECORDING_CODE_H

#include <stdint.h>

#include "recording/arena.h"
#include "recording/recording.pb-c.h"

enum { MS_MAX_OPCODES = 256, MS_MAX_OPERANDS = 3, MS_MAX_READS = 3, MS_MAX_WRITES = 2 };

// Lua has 255 registers, but the 8-bit fields of a loaded binary chunk can name a span beyond them.
enum { MS_MAX_REGISTERS = 1024 };

// Code's fields, by their numbers in recording.proto.
typedef enum ms_code_field {
  MS_OPCODES_COLUMN = 1,
  MS_LINE_STEPS,
  MS_OPERAND_COUNTS,
  MS_READ_COUNTS,
  MS_WRITE_COUNTS,
  MS_OPERAND_TYPES,
  MS_OPERAND_VALUES,
  MS_SPAN_FIRSTS,
  MS_SPAN_LENGTHS,
  MS_EDGE_ORIGIN_STEPS,
  MS_EDGE_DISTANCES,
  MS_EDGE_FLAGS,
  MS_CONSTANTS,
  MS_UPVALUES,
  MS_LOCALS,
  MS_CODE_FIELDS,
} ms_code_field;

enum { MS_OPERAND_KINDS = 4 };

typedef struct ms_operand {
  uint8_t field; // A Field
  uint8_t kind;  // An OperandKind
  int32_t value;
} ms_operand;

typedef struct ms_span {
  uint16_t first, length;
} ms_span;

typedef struct ms_instruction {
  uint32_t line;
  uint8_t opcode, n_operands, n_reads, n_writes;
  ms_operand operands[MS_MAX_OPERANDS];
  ms_span reads[MS_MAX_READS], writes[MS_MAX_WRITES];
} ms_instruction;

typedef struct ms_edge {
  uint32_t origin, target, flags;
} ms_edge;

typedef struct ms_local {
  ProtobufCBinaryData name;
  uint32_t register_index, first_pc, last_pc;
} ms_local;

typedef struct ms_code {
  const Ms__Function *function;
  ms_instruction *instructions; // By pc, from 1 to n_instructions.
  ms_edge *edges;
  ProtobufCBinaryData *constants, *upvalues;
  ms_local *locals;
  size_t n_instructions, n_edges, n_constants, n_upvalues, n_locals;
} ms_code;

// Returns 0, ENOMEM, or EBADMSG if the code is damaged or a tally does not fit it.
int ms_code_decode(ms_code *code, const Ms__Function *function, size_t n_opcodes, ms_arena *arena);

// The kinds that a function has tallies of.
uint32_t ms_function_kinds(const Ms__Function *function);

// How often each instruction ran while `kind` was being measured, by pc. Entry 0 is the number of
// calls. NULL if memory runs out.
uint64_t *ms_code_counts(const ms_code *code, uint32_t kind, ms_arena *arena);

// "A", "B", "C", "Bx" or "sJ".
const char *ms_field_name(unsigned field);

// "R3", "U0" or "-1", for any operand but a constant. Returns `buffer`.
enum { MS_OPERAND_TEXT_SIZE = 16 };
const char *ms_operand_text(ms_operand operand, char buffer[MS_OPERAND_TEXT_SIZE]);

// No run reaches the limit of a count, but a file can claim to. Sums stop there and never wrap.
static inline uint64_t ms_add_counts(uint64_t a, uint64_t b) {
  return a + b < a ? UINT64_MAX : a + b;
}

// How often control passed along an edge while `kind` was being measured.
static inline uint64_t ms_code_edge_count(const ms_code *code, size_t edge, uint32_t kind) {
  uint64_t count = 0;
  for (size_t i = 0; i < code->function->n_tallies; i++) {
    const Ms__Tally *tally = code->function->tallies[i];
    if (tally->kinds & kind) count = ms_add_counts(count, tally->counts[edge]);
  }
  return count;
}

// For qsort.
#define MS_ASCENDING(a, b) (((a) > (b)) - ((a) < (b)))

#endif
