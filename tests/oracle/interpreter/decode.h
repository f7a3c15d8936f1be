// The table in docs/opcodes.md, written out as plain switches.
#ifndef ORACLE_DECODE_H
#define ORACLE_DECODE_H

#include "lobject.h"

void oracle_count_operands(const char *opcode, const Proto *function, const Instruction *pc);
void oracle_count_registers(const Instruction *pc);

#endif
