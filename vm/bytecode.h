// A function's bytecode as plain facts. Instructions are numbered from 1, as in `luac -l`.
#ifndef MS_VM_BYTECODE_H
#define MS_VM_BYTECODE_H

#include <stddef.h>

#include "vm/engine.h"

enum { MS_OPCODE_COUNT = 83 };
extern const char *const ms_opcode_names[MS_OPCODE_COUNT];

typedef struct ms_vm_operand {
  enum { MS_FIELD_A, MS_FIELD_B, MS_FIELD_C, MS_FIELD_BX, MS_FIELD_SJ } field;
  enum { MS_KIND_REGISTER, MS_KIND_UPVALUE, MS_KIND_CONSTANT, MS_KIND_IMMEDIATE } kind;
  int value;
} ms_vm_operand;

typedef struct ms_vm_span {
  unsigned first, length;
} ms_vm_span;

enum { MS_VM_MAX_OPERANDS = 3, MS_VM_MAX_SPANS = 5, MS_VM_MAX_EDGES = 3 };

typedef struct ms_vm_instruction {
  unsigned opcode, n_operands, n_reads, n_writes;
  ms_vm_operand operands[MS_VM_MAX_OPERANDS];
  ms_vm_span spans[MS_VM_MAX_SPANS]; // The registers that it reads, then those that it writes.
} ms_vm_instruction;

enum {
  MS_VM_EDGE_LINE = 1,    // Stock Lua's line hook fires.
  MS_VM_EDGE_TRUE = 2,    // The origin is a test, and it held.
  MS_VM_EDGE_FALSE = 4,   // The origin is a test, and it did not.
  MS_VM_EDGE_RESUMED = 8, // Taken only after a yield inside the origin.
  MS_VM_EDGE_JUMPS = 16,  // The origin is a test, and takes its jump.
  MS_VM_EDGE_OPEN = 32,   // The target takes values up to the top of the stack.
  MS_VM_EDGE_CALL = 64,   // The function's parameters are in place, and its body starts.
};

typedef struct ms_vm_edge {
  int origin; // 0 is the function's entry.
  int target;
  uint32_t slot;
  uint16_t flags;
  uint16_t opcode; // The target's.
} ms_vm_edge;

typedef struct ms_vm_local {
  const char *name;
  unsigned register_index;
  int first_pc, last_pc; // An empty scope ends before it starts.
} ms_vm_local;

typedef struct ms_vm_outline {
  const char *source; // The chunk's name, or NULL if it was stripped.
  int line, last_line;
  int n_instructions, n_constants, n_upvalues, n_locals, n_children;
} ms_vm_outline;

ms_vm_outline ms_vm_outline_of(const ms_proto *proto);
ms_proto *ms_vm_child(const ms_proto *proto, int index);
void ms_vm_decode(const ms_proto *proto, int pc, ms_vm_instruction *out);

// Fills lines[1] to lines[n_instructions], with 0 in stripped code, and sets lines[0] to 0.
void ms_vm_lines(const ms_proto *proto, int *lines);

// Writes the edges in order of origin, and returns their number: at most MS_VM_MAX_EDGES for
// each instruction, and one more.
size_t ms_vm_edges(const ms_proto *proto, const int *lines, ms_vm_edge *out);

// One step of working out the implied counts: add one slot to another.
typedef struct ms_vm_inflow {
  uint32_t from, to;
} ms_vm_inflow;

// Writes the steps in the order in which to take them, and returns their number: at most `count`.
size_t ms_vm_inflows(const ms_proto *proto, const ms_vm_edge *edges, size_t count,
                     ms_vm_inflow *out);

static inline void ms_vm_complete_counts(ms_slots *slots, const ms_vm_inflow *steps, size_t count) {
  for (const ms_vm_inflow *step = steps; step < steps + count; step++)
    slots->items[step->to].word += slots->items[step->from].word & ~MS_SLOT_ARMING;
}

// Where each opcode's code is in the counting loop, and where its stub is.
typedef struct ms_vm_entries {
  const void *code[2][MS_OPCODE_COUNT];
} ms_vm_entries;

extern const ms_vm_entries *ms_vm_counting_entries __attribute__((visibility("hidden")));

// Points a slot at the opcode that its edge leads to, and sets its arming.
static inline void ms_vm_route(ms_slot *slot, unsigned opcode, unsigned arming) {
  slot->code = ms_vm_counting_entries->code[arming & MS_SLOT_ARMED][opcode];
  slot->word = (slot->word & ~MS_SLOT_ARMING) | arming;
}

size_t ms_vm_slot_count(const ms_proto *proto);

void ms_vm_locals(const ms_proto *proto, ms_vm_local *out);
const char *ms_vm_upvalue_name(const ms_proto *proto, int index); // "" if it was stripped.

// Writes a constant as a literal, with no NUL, and returns its size, which is within the bound.
size_t ms_vm_literal_bound(const ms_proto *proto, int index);
size_t ms_vm_literal(const ms_proto *proto, int index, char *out);

#endif
