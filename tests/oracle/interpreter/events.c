// Counts each dispatch as it happens, and derives nothing.
#include "tests/oracle/interpreter/events.h"

#include "lauxlib.h"
#include "lobject.h"
#include "lopcodes.h"
#include "lopnames.h"
#include "lstate.h"
#include "lundump.h"

#include "tests/oracle/interpreter/decode.h"
#include "tests/oracle/interpreter/ledger.h"

// A function's identity is the number of its chunk and its place in that chunk.
static void identify(const Proto *function, lua_Integer *next) {
  lua_pushinteger(ledger, (*next)++);
  lua_rawsetp(ledger, LEDGER_FUNCTIONS, function);
  for (int i = 0; i < function->sizep; i++) identify(function->p[i], next);
}

static int append(lua_State *L, const void *bytes, size_t size, void *buffer) {
  (void)L;
  luaL_addlstring(buffer, bytes, size);
  return 0;
}

// Chunks with the same name, code and debug information are one chunk.
void oracle_loaded(lua_State *L, const Proto *chunk) {
  static lua_Integer chunks;
  luaL_Buffer bytecode;
  luaL_buffinit(ledger, &bytecode);
  luaU_dump(L, chunk, append, &bytecode, 0);
  luaL_pushresult(&bytecode);
  lua_pushvalue(ledger, -1);
  lua_Integer number =
      lua_rawget(ledger, LEDGER_CHUNKS) == LUA_TNIL ? ++chunks : lua_tointeger(ledger, -1);
  lua_pop(ledger, 1);
  lua_pushinteger(ledger, number);
  lua_rawset(ledger, LEDGER_CHUNKS);
  lua_Integer identity = number << 32;
  identify(chunk, &identity);
}

void oracle_called(const CallInfo *frame) {
  lua_pushnil(ledger);
  lua_rawsetp(ledger, LEDGER_FRAMES, frame);
}

// Makes `opcode` the frame's latest, and returns the name of the one before it, or NULL.
static const char *advance(const CallInfo *frame, OpCode opcode) {
  bool first = lua_rawgetp(ledger, LEDGER_FRAMES, frame) == LUA_TNIL;
  const char *previous = first ? NULL : opnames[lua_tointeger(ledger, -1)];
  lua_pushinteger(ledger, opcode);
  lua_rawsetp(ledger, LEDGER_FRAMES, frame);
  lua_pop(ledger, 1);
  return previous;
}

static void push_source_name(const Proto *function) {
  const char *name = function->source ? getstr(function->source) : "=?";
  if (*name == '@' || *name == '=') {
    name++;
    while (name[0] == '.' && name[1] == '/') name += 2;
    lua_pushstring(ledger, name);
  } else {
    char shortened[LUA_IDSIZE];
    luaO_chunkid(shortened, name, tsslen(function->source));
    lua_pushstring(ledger, shortened);
  }
}

static void count_function(const Proto *function, bool is_call) {
  LEDGER_PUSH(LEDGER_INSN, "functions");
  lua_rawgetp(ledger, LEDGER_FUNCTIONS, function);
  ledger_descend();
  push_source_name(function);
  lua_setfield(ledger, -2, "source");
  lua_pushinteger(ledger, function->linedefined);
  lua_setfield(ledger, -2, "line");
  ledger_add("calls", is_call);
  ledger_add("instructions", 1);
  ledger_finish();
}

static void count_opcode(const char *opcode, const char *previous) {
  lua_pushvalue(ledger, LEDGER_INSN);
  ledger_add("instructions", 1);
  LEDGER_PUSH(LEDGER_INSN, "insn");
  ledger_add(opcode, 1);
  if (previous) {
    LEDGER_PUSH(LEDGER_INSN, "bigram", previous);
    ledger_add(opcode, 1);
  }
  ledger_finish();
}

void oracle_dispatched(const CallInfo *frame, const Proto *function, const Instruction *pc) {
  const char *opcode = opnames[GET_OPCODE(*pc)];
  const char *previous = advance(frame, GET_OPCODE(*pc));
  if (ledger_running[LEDGER_INSN]) {
    count_opcode(opcode, previous);
    count_function(function, previous == NULL);
  }
  if (ledger_running[LEDGER_OPERAND]) oracle_count_operands(opcode, function, pc);
  if (ledger_running[LEDGER_REGISTER]) oracle_count_registers(pc);
}
