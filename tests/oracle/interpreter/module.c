// The oracle's `require "moonscope"`: the twelve switch functions and usage().
//
// If ORACLE_WHOLE_RUN names a script, every switch is on from the start, and that script runs in
// a fresh state when the process exits, where usage() gives the figures of the whole run.
#include <stdio.h>
#include <stdlib.h>

#include "lauxlib.h"
#include "lualib.h"

#include "tests/oracle/interpreter/events.h"
#include "tests/oracle/interpreter/ledger.h"

static const char *const kind_names[] = {
    [LEDGER_INSN] = "INSN", [LEDGER_OPERAND] = "OPERAND", [LEDGER_REGISTER] = "REGISTER"};

static int own_kind(lua_State *L) {
  return (int)lua_tointeger(L, lua_upvalueindex(1));
}

static int start(lua_State *L) {
  ledger_running[own_kind(L)] = true;
  return 0;
}

static int stop(lua_State *L) {
  ledger_running[own_kind(L)] = false;
  return 0;
}

static int running(lua_State *L) {
  lua_pushboolean(L, ledger_running[own_kind(L)]);
  return 1;
}

static int clear(lua_State *L) {
  ledger_clear(own_kind(L));
  return 0;
}

static void export_field(lua_State *L, int kind, const char *name) {
  LEDGER_PUSH(kind, name);
  ledger_export(L);
  ledger_finish();
  lua_setfield(L, -2, name);
}

static void export_functions(lua_State *L) {
  lua_newtable(L);
  LEDGER_PUSH(LEDGER_INSN, "functions");
  lua_pushnil(ledger);
  for (lua_Integer count = 1; lua_next(ledger, -2); count++) {
    ledger_export(L);
    lua_rawseti(L, -2, count);
  }
  ledger_finish();
  lua_setfield(L, -2, "functions");
}

static int usage(lua_State *L) {
  // A finalizer would write to the ledger while it is being read.
  bool collecting = lua_gc(L, LUA_GCISRUNNING) == 1;
  if (collecting) lua_gc(L, LUA_GCSTOP);
  lua_newtable(L);
  lua_getfield(ledger, LEDGER_INSN, "instructions");
  lua_pushinteger(L, lua_tointeger(ledger, -1));
  lua_setfield(L, -2, "instructions");
  export_field(L, LEDGER_INSN, "insn");
  export_field(L, LEDGER_INSN, "bigram");
  export_field(L, LEDGER_OPERAND, "operand");
  export_field(L, LEDGER_REGISTER, "register");
  export_functions(L);
  if (collecting) lua_gc(L, LUA_GCRESTART);
  return 1;
}

static int open_module(lua_State *L) {
  static const luaL_Reg actions[] = {
      {"START", start}, {"STOP", stop}, {"RUNNING", running}, {"CLEAR", clear}, {NULL, NULL}};
  lua_newtable(L);
  for (int kind = LEDGER_INSN; kind <= LEDGER_REGISTER; kind++) {
    for (const luaL_Reg *action = actions; action->name; action++) {
      lua_pushfstring(L, "USAGE_ANALYSIS_%s_%s", kind_names[kind], action->name);
      lua_pushinteger(L, kind);
      lua_pushcclosure(L, action->func, 1);
      lua_rawset(L, -3);
    }
  }
  lua_pushcfunction(L, usage);
  lua_setfield(L, -2, "usage");
  return 1;
}

static void preload(lua_State *L) {
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  lua_pushcfunction(L, open_module);
  lua_setfield(L, -2, "moonscope");
  lua_pop(L, 1);
}

static void switch_all(bool on) {
  for (int kind = LEDGER_INSN; kind <= LEDGER_REGISTER; kind++) ledger_running[kind] = on;
}

static void report_whole_run(void) {
  switch_all(false);
  lua_State *L = luaL_newstate();
  if (!L) abort();
  luaL_openlibs(L);
  preload(L);
  if (luaL_dofile(L, getenv("ORACLE_WHOLE_RUN"))) {
    fprintf(stderr, "%s\n", lua_tostring(L, -1));
    abort();
  }
  lua_close(L);
}

void oracle_opened(lua_State *L) {
  ledger_open();
  preload(L);
  if (getenv("ORACLE_WHOLE_RUN")) {
    switch_all(true);
    if (atexit(report_whole_run) != 0) abort();
  }
}
