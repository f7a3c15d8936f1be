// Decodes instructions by the opcode table.
#include "vm/lua_private.h"

#include "vm/bytecode.h"
#include "vm/opcodes.h"

// What an operand is (Register, Upvalue, Konstant, Number), and which bits hold it.
// clang-format off
typedef enum operand_word {
  NO_OPERAND,
  R_A, R_B, R_C, RK_C, U_A, U_B, K_B, K_C, K_BX, K_EXTRA,
  N_A, N_B, N_C, N_SB, N_SC, N_BX, N_SBX, N_SJ,
} operand_word;

typedef enum span_word {
  NO_SPAN,
  A, B, C, RKC, PREVIOUS_A, A2, A3, A4, A_TO_A1, A_TO_A2,
  NILS, B_FROM_A, RETURNED, RESULTS, LIST, LOOP_VARIABLES,
} span_word;
// clang-format on

#define UNWRAP(...) __VA_ARGS__
#define ROW(name, flow, implied, operands, reads, writes) \
  [OP_##name] = {{UNWRAP operands}, {UNWRAP reads}, {UNWRAP writes}},
#define NAME(name, ...) [OP_##name] = #name,

enum { MAX_WORDS = 3 };

static const struct {
  uint8_t operands[MAX_WORDS + 1], reads[MAX_WORDS + 1], writes[MAX_WORDS + 1];
} table[NUM_OPCODES] = {MS_OPCODES(ROW)};

_Static_assert(MS_OPCODE_COUNT == NUM_OPCODES, "the table must list each of Lua's opcodes");
const char *const ms_opcode_names[MS_OPCODE_COUNT] = {MS_OPCODES(NAME)};

static ms_vm_operand decode_operand(operand_word word, Instruction i, Instruction next) {
#define OPERAND(field, kind, value)         \
  (ms_vm_operand) {                         \
    MS_FIELD_##field, MS_KIND_##kind, value \
  }
  switch (word) {
  case R_A: return OPERAND(A, REGISTER, GETARG_A(i));
  case R_B: return OPERAND(B, REGISTER, GETARG_B(i));
  case R_C: return OPERAND(C, REGISTER, GETARG_C(i));
  case RK_C: return decode_operand(GETARG_k(i) ? K_C : R_C, i, next);
  case U_A: return OPERAND(A, UPVALUE, GETARG_A(i));
  case U_B: return OPERAND(B, UPVALUE, GETARG_B(i));
  case K_B: return OPERAND(B, CONSTANT, GETARG_B(i));
  case K_C: return OPERAND(C, CONSTANT, GETARG_C(i));
  case K_BX: return OPERAND(BX, CONSTANT, GETARG_Bx(i));
  case K_EXTRA: return OPERAND(BX, CONSTANT, GETARG_Ax(next));
  case N_A: return OPERAND(A, IMMEDIATE, GETARG_A(i));
  case N_B: return OPERAND(B, IMMEDIATE, GETARG_B(i));
  case N_C: return OPERAND(C, IMMEDIATE, GETARG_C(i));
  case N_SB: return OPERAND(B, IMMEDIATE, GETARG_sB(i));
  case N_SC: return OPERAND(C, IMMEDIATE, GETARG_sC(i));
  case N_BX: return OPERAND(BX, IMMEDIATE, GETARG_Bx(i));
  case N_SBX: return OPERAND(BX, IMMEDIATE, GETARG_sBx(i));
  default: return OPERAND(SJ, IMMEDIATE, GETARG_sJ(i));
  }
#undef OPERAND
}

// A count field of 0 makes a range open, and then only its first register is known.
static ms_vm_span range(unsigned first, int count_field, int excess) {
  return (ms_vm_span){first, count_field == 0 ? 1 : count_field - excess};
}

static ms_vm_span decode_span(span_word word, Instruction i, Instruction previous) {
  unsigned a = GETARG_A(i);
  switch (word) {
  case A: return (ms_vm_span){a, 1};
  case B: return (ms_vm_span){GETARG_B(i), 1};
  case C: return (ms_vm_span){GETARG_C(i), 1};
  case RKC: return (ms_vm_span){GETARG_C(i), !GETARG_k(i)};
  case PREVIOUS_A: return (ms_vm_span){GETARG_A(previous), 1};
  case A2: return (ms_vm_span){a + 2, 1};
  case A3: return (ms_vm_span){a + 3, 1};
  case A4: return (ms_vm_span){a + 4, 1};
  case A_TO_A1: return (ms_vm_span){a, 2};
  case A_TO_A2: return (ms_vm_span){a, 3};
  case NILS: return (ms_vm_span){a, GETARG_B(i) + 1};
  case B_FROM_A: return range(a, GETARG_B(i), 0);
  case RETURNED: return range(a, GETARG_B(i), 1);
  case RESULTS: return range(a, GETARG_C(i), 1);
  case LIST: return range(a, GETARG_B(i), -1);
  default: return (ms_vm_span){a + 4, GETARG_C(i)};
  }
}

static unsigned decode_spans(const uint8_t *words, Instruction i, Instruction previous,
                             ms_vm_span *out) {
  unsigned count = 0;
  for (; *words != NO_SPAN; words++) {
    out[count] = decode_span(*words, i, previous);
    count += out[count].length > 0;
  }
  return count;
}

void ms_vm_decode(const Proto *proto, int pc, ms_vm_instruction *out) {
  Instruction i = proto->code[pc - 1];
  Instruction previous = pc > 1 ? proto->code[pc - 2] : i;
  Instruction next = pc < proto->sizecode ? proto->code[pc] : i;
  OpCode opcode = GET_OPCODE(i);
  out->opcode = opcode;
  out->n_operands = 0;
  for (const uint8_t *word = table[opcode].operands; *word != NO_OPERAND; word++)
    out->operands[out->n_operands++] = decode_operand(*word, i, next);
  out->n_reads = decode_spans(table[opcode].reads, i, previous, out->spans);
  out->n_writes = decode_spans(table[opcode].writes, i, previous, out->spans + out->n_reads);
}
