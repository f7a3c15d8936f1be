#include "tests/oracle/interpreter/decode.h"

#include <stdio.h>
#include <string.h>

#include "lauxlib.h"
#include "lopcodes.h"
#include "lstate.h"

#include "tests/oracle/interpreter/ledger.h"

// Each of these pushes an operand's text onto the ledger, and returns it.

static const char *reg(int index) {
  return lua_pushfstring(ledger, "R%d", index);
}

static const char *upvalue(int index) {
  return lua_pushfstring(ledger, "U%d", index);
}

static const char *number(lua_Integer value) {
  return lua_pushfstring(ledger, "%I", value);
}

static const char *float_literal(lua_Number value) {
  char text[64];
  snprintf(text, sizeof text, "%.14g", value);
  bool looks_whole = strspn(text, "-0123456789") == strlen(text);
  return lua_pushfstring(ledger, "%s%s", text, looks_whole ? ".0" : "");
}

static const char *string_literal(const TString *string) {
  static const char escaped[] = "\"\\\a\b\f\n\r\t\v", letters[] = "\"\\abfnrtv";
  luaL_Buffer text;
  luaL_buffinit(ledger, &text);
  luaL_addstring(&text, "\"");
  for (size_t i = 0; i < tsslen(string); i++) {
    unsigned char byte = getstr(string)[i];
    const char *escape = byte ? strchr(escaped, byte) : NULL;
    char piece[8] = {(char)byte};
    if (escape)
      snprintf(piece, sizeof piece, "\\%c", letters[escape - escaped]);
    else if (byte < ' ' || byte > '~')
      snprintf(piece, sizeof piece, "\\%03d", byte);
    luaL_addstring(&text, piece);
  }
  luaL_addstring(&text, "\"");
  luaL_pushresult(&text);
  return lua_tostring(ledger, -1);
}

static const char *constant(const Proto *function, int index) {
  const TValue *value = &function->k[index];
  if (ttisstring(value)) return string_literal(tsvalue(value));
  if (ttisinteger(value)) return number(ivalue(value));
  if (ttisfloat(value)) return float_literal(fltvalue(value));
  if (ttisnil(value)) return "nil";
  return ttistrue(value) ? "true" : "false";
}

static const char *rk(const Proto *function, Instruction i) {
  return GETARG_k(i) ? constant(function, GETARG_C(i)) : reg(GETARG_C(i));
}

typedef struct {
  const char *a, *b, *c, *bx, *sj;
} Operands;

static Operands abc(const char *a, const char *b, const char *c) {
  return (Operands){.a = a, .b = b, .c = c};
}

static Operands abx(const char *a, const char *bx) {
  return (Operands){.a = a, .bx = bx};
}

static Operands decode(const Proto *f, const Instruction *pc) {
  Instruction i = *pc;
  int a = GETARG_A(i), b = getarg(i, POS_B, SIZE_B), c = getarg(i, POS_C, SIZE_C);
  switch (GET_OPCODE(i)) {
  case OP_MOVE:
  case OP_UNM:
  case OP_BNOT:
  case OP_NOT:
  case OP_LEN:
  case OP_TESTSET:
  case OP_EQ:
  case OP_LT:
  case OP_LE: return abc(reg(a), reg(b), NULL);
  case OP_LOADI:
  case OP_LOADF: return abx(reg(a), number(GETARG_sBx(i)));
  case OP_CLOSURE:
  case OP_FORLOOP:
  case OP_FORPREP:
  case OP_TFORPREP:
  case OP_TFORLOOP: return abx(reg(a), number(GETARG_Bx(i)));
  case OP_LOADK: return abx(reg(a), constant(f, GETARG_Bx(i)));
  case OP_LOADKX: return abx(reg(a), constant(f, GETARG_Ax(pc[1])));
  case OP_LOADFALSE:
  case OP_LFALSESKIP:
  case OP_LOADTRUE:
  case OP_CLOSE:
  case OP_TBC:
  case OP_TEST:
  case OP_RETURN1: return abc(reg(a), NULL, NULL);
  case OP_LOADNIL:
  case OP_CONCAT: return abc(reg(a), number(b), NULL);
  case OP_GETUPVAL:
  case OP_SETUPVAL: return abc(reg(a), upvalue(b), NULL);
  case OP_GETTABUP: return abc(reg(a), upvalue(b), constant(f, c));
  case OP_GETTABLE:
  case OP_ADD ... OP_SHR: return abc(reg(a), reg(b), reg(c));
  case OP_GETI:
  case OP_MMBIN: return abc(reg(a), reg(b), number(c));
  case OP_ADDI:
  case OP_SHRI:
  case OP_SHLI: return abc(reg(a), reg(b), number(GETARG_sC(i)));
  case OP_GETFIELD:
  case OP_ADDK ... OP_BXORK: return abc(reg(a), reg(b), constant(f, c));
  case OP_SETTABUP: return abc(upvalue(a), constant(f, b), rk(f, i));
  case OP_SETTABLE:
  case OP_SELF: return abc(reg(a), reg(b), rk(f, i));
  case OP_SETI: return abc(reg(a), number(b), rk(f, i));
  case OP_SETFIELD: return abc(reg(a), constant(f, b), rk(f, i));
  case OP_NEWTABLE:
  case OP_CALL:
  case OP_TAILCALL:
  case OP_RETURN:
  case OP_SETLIST: return abc(reg(a), number(b), number(c));
  case OP_MMBINI: return abc(reg(a), number(GETARG_sB(i)), number(c));
  case OP_MMBINK: return abc(reg(a), constant(f, b), number(c));
  case OP_JMP: return (Operands){.sj = number(GETARG_sJ(i))};
  case OP_EQK: return abc(reg(a), constant(f, b), NULL);
  case OP_EQI ... OP_GEI: return abc(reg(a), number(GETARG_sB(i)), NULL);
  case OP_TFORCALL:
  case OP_VARARG: return abc(reg(a), NULL, number(c));
  case OP_VARARGPREP: return abc(number(a), NULL, NULL);
  case OP_RETURN0:
  case OP_EXTRAARG: break;
  }
  return abc(NULL, NULL, NULL);
}

static void count(const char *opcode, const char *field, const char *text) {
  if (!text) return;
  LEDGER_PUSH(LEDGER_OPERAND, "operand", opcode, field);
  ledger_add(text, 1);
}

void oracle_count_operands(const char *opcode, const Proto *function, const Instruction *pc) {
  Operands operands = decode(function, pc);
  count(opcode, "A", operands.a);
  count(opcode, "B", operands.b);
  count(opcode, "C", operands.c);
  count(opcode, "Bx", operands.bx);
  count(opcode, "sJ", operands.sj);
  ledger_finish();
}
