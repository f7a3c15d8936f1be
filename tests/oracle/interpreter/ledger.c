#include "tests/oracle/interpreter/ledger.h"

#include <stdlib.h>

#include "lauxlib.h"

enum { WORKING_SLOTS = 64 };

lua_State *ledger;
bool ledger_running[LEDGER_REGISTER + 1];

void ledger_open(void) {
  ledger = luaL_newstate();
  if (!ledger || !lua_checkstack(ledger, WORKING_SLOTS)) abort();
  while (lua_gettop(ledger) < LEDGER_TABLES) lua_newtable(ledger);
}

void ledger_clear(int table) {
  lua_newtable(ledger);
  lua_replace(ledger, table);
}

void ledger_descend(void) {
  lua_pushvalue(ledger, -1);
  if (lua_rawget(ledger, -3) == LUA_TNIL) {
    lua_pop(ledger, 1);
    lua_newtable(ledger);
    lua_pushvalue(ledger, -2);
    lua_pushvalue(ledger, -2);
    lua_rawset(ledger, -5);
  }
  lua_remove(ledger, -2);
}

void ledger_push(int table, const char *const *path) {
  lua_pushvalue(ledger, table);
  for (; *path; path++) luaL_getsubtable(ledger, -1, *path);
}

void ledger_add(const char *field, int amount) {
  lua_getfield(ledger, -1, field);
  lua_pushinteger(ledger, lua_tointeger(ledger, -1) + amount);
  lua_setfield(ledger, -3, field);
  lua_pop(ledger, 1);
}

void ledger_finish(void) {
  lua_settop(ledger, LEDGER_TABLES);
}

static void export_table(lua_State *to) {
  lua_newtable(to);
  lua_pushnil(ledger);
  while (lua_next(ledger, -2)) {
    lua_pushvalue(ledger, -2);
    ledger_export(to);
    ledger_export(to);
    lua_rawset(to, -3);
  }
}

void ledger_export(lua_State *to) {
  luaL_checkstack(to, 3, NULL);
  switch (lua_type(ledger, -1)) {
  case LUA_TTABLE: export_table(to); break;
  case LUA_TNUMBER: lua_pushinteger(to, lua_tointeger(ledger, -1)); break;
  default: lua_pushstring(to, lua_tostring(ledger, -1));
  }
  lua_pop(ledger, 1);
}
