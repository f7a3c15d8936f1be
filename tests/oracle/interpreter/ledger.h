// Where the oracle keeps everything: tables in a Lua state of its own that runs no code, so the
// measured state's heap is untouched. A failed allocation there aborts the process.
#ifndef ORACLE_LEDGER_H
#define ORACLE_LEDGER_H

#include <stdbool.h>

#include "lua.h"

// The ledger's tables, by stack index. Each switch owns one, shaped as its part of ms.usage().
enum {
  LEDGER_INSN = 1,
  LEDGER_OPERAND,
  LEDGER_REGISTER,
  LEDGER_CHUNKS,    // a chunk's bytecode -> its number
  LEDGER_FUNCTIONS, // a function's address -> its identity
  LEDGER_FRAMES,    // a frame's address -> its latest opcode, or nil before the first
  LEDGER_TABLES = LEDGER_FRAMES,
};

extern lua_State *ledger;
extern bool ledger_running[LEDGER_REGISTER + 1];

void ledger_open(void);
void ledger_clear(int table);

// Replaces the key on top with that field of the table below it, made empty if it was missing.
void ledger_descend(void);
// Pushes the table that a list of names, ended by NULL, leads to from one of the ledger's tables.
void ledger_push(int table, const char *const *path);
// Adds to a field of the table on top.
void ledger_add(const char *field, int amount);
// Drops all that was pushed.
void ledger_finish(void);
// Pops a value, and pushes a deep copy of it onto another state.
void ledger_export(lua_State *to);

#define LEDGER_PUSH(table, ...) ledger_push(table, (const char *const[]){__VA_ARGS__, NULL})

#endif
