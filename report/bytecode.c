#include "report/bytecode.h"

#include <string.h>

#include "recording/file.h"
#include "recording/showing.h"

// A long name or constant may be used by any number of instructions, so only its start is shown.
enum { OPCODE_WIDTH = 10, MAX_NAME_WIDTH = 40, MAX_NAME_SIZE = 4 * MAX_NAME_WIDTH };

_Static_assert(MS_MAX_OPCODE_NAME +
                       MS_MAX_OPERANDS * (MAX_NAME_SIZE + sizeof " R-2147483648(...)") <
                   MS_MAX_INSTRUCTION_TEXT,
               "any instruction fits");

static char *write_name(char *out, ProtobufCBinaryData name) {
  ms_text head = ms_text_of_bytes(name);
  if (head.size > MAX_NAME_SIZE) head.size = MAX_NAME_SIZE;
  head = ms_text_head(head, MAX_NAME_WIDTH);
  return stpcpy(mempcpy(out, head.data, head.size), head.size < name.len ? "..." : "");
}

// Lua lists locals in the order in which their scopes start.
static void declare_locals(ms_disassembler *d, size_t pc) {
  for (; d->next_local < d->code->n_locals; d->next_local++) {
    const ms_local *local = &d->code->locals[d->next_local];
    if (local->first_pc > pc) return;
    d->newest_local[local->register_index] = d->next_local;
  }
}

// The next instruction in a straight line, past any EXTRAARG or MMBIN that belongs to this one.
static size_t successor(ms_disassembler *d, size_t pc) {
  size_t next = pc + 1;
  for (; d->next_edge < d->code->n_edges; d->next_edge++) {
    ms_edge edge = d->code->edges[d->next_edge];
    if (edge.origin > pc) break;
    if (edge.origin == pc && edge.target == pc + 2) next = pc + 2;
  }
  return next;
}

// The compiler's own locals, such as "(for state)", are no help.
static ProtobufCBinaryData local_name(const ms_disassembler *d, int32_t index, size_t pc) {
  uint32_t newest = d->newest_local[index];
  const ms_local *local = newest < d->next_local ? &d->code->locals[newest] : NULL;
  bool in_scope = local && local->register_index == (uint32_t)index && local->first_pc <= pc &&
                  pc <= local->last_pc;
  if (!in_scope || local->name.len == 0 || local->name.data[0] == '(')
    return (ProtobufCBinaryData){0};
  return local->name;
}

static ProtobufCBinaryData variable_name(const ms_disassembler *d, ms_operand operand, size_t pc) {
  if (operand.kind == MS__OPERAND_KIND__OPERAND_REGISTER) return local_name(d, operand.value, pc);
  if (operand.kind == MS__OPERAND_KIND__OPERAND_UPVALUE &&
      (size_t)operand.value < d->code->n_upvalues)
    return d->code->upvalues[operand.value];
  return (ProtobufCBinaryData){0};
}

static bool is_destination(const ms_instruction *instruction, ms_operand operand) {
  return operand.field == MS__FIELD__FIELD_A &&
         operand.kind == MS__OPERAND_KIND__OPERAND_REGISTER && instruction->n_writes > 0 &&
         instruction->writes[0].length > 0 && instruction->writes[0].first == operand.value;
}

static char *write_operand(char *out, const ms_code *code, ms_operand operand,
                           ProtobufCBinaryData name) {
  char buffer[MS_OPERAND_TEXT_SIZE];
  out = operand.kind == MS__OPERAND_KIND__OPERAND_CONSTANT
            ? write_name(out, code->constants[operand.value])
            : stpcpy(out, ms_operand_text(operand, buffer));
  return name.len > 0 ? stpcpy(write_name(stpcpy(out, "("), name), ")") : out;
}

void ms_disassembler_start(ms_disassembler *disassembler, const ms_code *code,
                           char *const *opcodes) {
  disassembler->code = code;
  disassembler->opcodes = opcodes;
  disassembler->next_local = disassembler->next_edge = 0;
}

ms_text ms_disassemble(ms_disassembler *disassembler, size_t pc) {
  const ms_instruction *instruction = &disassembler->code->instructions[pc];
  ProtobufCBinaryData names[MS_MAX_OPERANDS] = {{0}};
  declare_locals(disassembler, pc);
  for (size_t i = 0; i < instruction->n_operands; i++)
    names[i] = variable_name(disassembler, instruction->operands[i], pc);
  // A local's scope starts just after the instruction that gives it its first value.
  if (instruction->n_operands > 0 && names[0].len == 0 &&
      is_destination(instruction, instruction->operands[0])) {
    size_t next = successor(disassembler, pc);
    declare_locals(disassembler, next);
    names[0] = variable_name(disassembler, instruction->operands[0], next);
  }

  char *text = disassembler->text, *end = stpcpy(text, disassembler->opcodes[instruction->opcode]);
  for (size_t i = 0; i < instruction->n_operands; i++) {
    do *end++ = ' ';
    while (end <= text + OPCODE_WIDTH);
    end = write_operand(end, disassembler->code, instruction->operands[i], names[i]);
  }
  return (ms_text){text, (size_t)(end - text)};
}
