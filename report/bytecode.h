// Instructions as text, with the names of the variables that they use.
#ifndef MS_REPORT_BYTECODE_H
#define MS_REPORT_BYTECODE_H

#include <stdio.h>

#include "recording/code.h"

typedef struct ms_disassembler {
  const ms_code *code;
  char *const *opcodes;
  size_t next_local, next_edge;
  const ms_local *newest_local[MS_MAX_REGISTERS]; // By register, of those declared so far.
} ms_disassembler;

// Writes, say, `GETFIELD   R2(size) R0(self) "n"`, with names and constants as the program has
// them. Each call's `pc` must be above the last one's.
void ms_disassemble(ms_disassembler *disassembler, size_t pc, FILE *out);

#endif
