#include "tests/oracle/interpreter/decode.h"

#include "lopcodes.h"

#include "tests/oracle/interpreter/ledger.h"

static void touch(const char *how, int first, int last) {
  for (int index = first; index <= last; index++) {
    LEDGER_PUSH(LEDGER_REGISTER, "register");
    lua_pushinteger(ledger, index);
    ledger_descend();
    ledger_add(how, 1);
    ledger_finish();
  }
}

static void get(int index) {
  touch("get", index, index);
}

static void set(int index) {
  touch("set", index, index);
}

static void get_rk(Instruction i) {
  if (!GETARG_k(i)) get(GETARG_C(i));
}

static void count_reads(Instruction i, int a, int b, int c) {
  switch (GET_OPCODE(i)) {
  case OP_MOVE:
  case OP_UNM:
  case OP_BNOT:
  case OP_NOT:
  case OP_LEN:
  case OP_TESTSET:
  case OP_GETI:
  case OP_GETFIELD:
  case OP_ADDI:
  case OP_SHRI:
  case OP_SHLI:
  case OP_ADDK ... OP_BXORK: get(b); break;
  case OP_SETUPVAL:
  case OP_MMBINI:
  case OP_MMBINK:
  case OP_CLOSE:
  case OP_TBC:
  case OP_TEST:
  case OP_RETURN1:
  case OP_EQK:
  case OP_EQI ... OP_GEI: get(a); break;
  case OP_GETTABLE:
  case OP_ADD ... OP_SHR: get(b), get(c); break;
  case OP_SETTABUP: get_rk(i); break;
  case OP_SETTABLE: get(a), get(b), get_rk(i); break;
  case OP_SETI:
  case OP_SETFIELD: get(a), get_rk(i); break;
  case OP_SELF: get(b), get_rk(i); break;
  case OP_MMBIN:
  case OP_EQ:
  case OP_LT:
  case OP_LE: get(a), get(b); break;
  case OP_CONCAT:
  case OP_CALL:
  case OP_TAILCALL: touch("get", a, b == 0 ? a : a + b - 1); break;
  case OP_RETURN: touch("get", a, b == 0 ? a : a + b - 2); break;
  case OP_FORLOOP:
  case OP_FORPREP:
  case OP_TFORCALL: touch("get", a, a + 2); break;
  case OP_TFORPREP: get(a + 3); break;
  case OP_TFORLOOP: get(a + 4); break;
  case OP_SETLIST: touch("get", a, a + b); break;
  default: break;
  }
}

static void count_writes(const Instruction *pc, int a, int b, int c) {
  switch (GET_OPCODE(*pc)) {
  case OP_MOVE:
  case OP_UNM:
  case OP_BNOT:
  case OP_NOT:
  case OP_LEN:
  case OP_TESTSET:
  case OP_LOADI:
  case OP_LOADF:
  case OP_CLOSURE:
  case OP_LOADK:
  case OP_LOADKX:
  case OP_LOADFALSE:
  case OP_LFALSESKIP:
  case OP_LOADTRUE:
  case OP_GETUPVAL:
  case OP_GETTABUP:
  case OP_GETTABLE:
  case OP_GETI:
  case OP_GETFIELD:
  case OP_ADDI:
  case OP_SHRI:
  case OP_SHLI:
  case OP_ADDK ... OP_BXORK:
  case OP_ADD ... OP_SHR:
  case OP_NEWTABLE:
  case OP_CONCAT: set(a); break;
  case OP_LOADNIL: touch("set", a, a + b); break;
  case OP_SELF: set(a), set(a + 1); break;
  case OP_MMBIN:
  case OP_MMBINI:
  case OP_MMBINK: set(GETARG_A(pc[-1])); break;
  case OP_CALL:
  case OP_VARARG: touch("set", a, c == 0 ? a : a + c - 2); break;
  case OP_FORLOOP: set(a), set(a + 1), set(a + 3); break;
  case OP_FORPREP: touch("set", a, a + 3); break;
  case OP_TFORCALL: touch("set", a + 4, a + 3 + c); break;
  case OP_TFORLOOP: set(a + 2); break;
  default: break;
  }
}

void oracle_count_registers(const Instruction *pc) {
  int a = GETARG_A(*pc), b = getarg(*pc, POS_B, SIZE_B), c = getarg(*pc, POS_C, SIZE_C);
  count_reads(*pc, a, b, c);
  count_writes(pc, a, b, c);
}
