// Instructions as text, with the names of the variables that they use.
#ifndef MS_REPORT_BYTECODE_H
#define MS_REPORT_BYTECODE_H

#include "recording/code.h"
#include "recording/text.h"

enum { MS_MAX_INSTRUCTION_TEXT = 640 };

typedef struct ms_disassembler {
  const ms_code *code;
  char *const *opcodes;
  size_t next_local, next_edge;
  // By register, the newest local that has been declared there. Other entries hold anything.
  uint32_t newest_local[MS_MAX_REGISTERS];
  char text[MS_MAX_INSTRUCTION_TEXT];
} ms_disassembler;

// One disassembler, zeroed at first, may serve any number of functions.
void ms_disassembler_start(ms_disassembler *disassembler, const ms_code *code,
                           char *const *opcodes);

// Gives, say, `GETFIELD   R2(size) R0(self) "n"`, with names and constants as the program has
// them. It lasts until the next call, whose `pc` must be above this one's.
ms_text ms_disassemble(ms_disassembler *disassembler, size_t pc);

#endif
