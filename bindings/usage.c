// Converts a moonscope_usage to a table. Its metatable keeps the original, to print from.
#include <errno.h>
#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>

#include "bindings/bindings.h"

#define OWNER_TYPE "moonscope.usage"

typedef struct owner {
  moonscope_usage *usage;
  char *text;
} owner;

static int release(lua_State *L) {
  owner *owner = luaL_checkudata(L, 1, OWNER_TYPE);
  moonscope_usage_free(owner->usage);
  free(owner->text);
  *owner = (struct owner){0};
  return 0;
}

static int to_text(lua_State *L) {
  owner *owner = luaL_checkudata(L, lua_upvalueindex(1), OWNER_TYPE);
  if (!owner->usage) return luaL_error(L, "this usage has been finalized");
  if (!owner->text) owner->text = moonscope_usage_text(owner->usage);
  if (!owner->text) return luaL_error(L, "not enough memory");
  size_t size = strlen(owner->text);
  lua_pushlstring(L, owner->text, size - (size > 0 && owner->text[size - 1] == '\n'));
  return 1;
}

static void set_count(lua_State *L, const char *key, uint64_t count) {
  lua_pushinteger(L, (lua_Integer)count);
  lua_setfield(L, -2, key);
}

static void set_text(lua_State *L, const char *key, const char *text) {
  lua_pushstring(L, text);
  lua_setfield(L, -2, key);
}

static void fill_insns(lua_State *L, const moonscope_usage *usage) {
  moonscope_insn row;
  for (size_t index = 0; moonscope_usage_insn(usage, index, &row); index++)
    set_count(L, row.opcode, row.count);
}

static void fill_bigrams(lua_State *L, const moonscope_usage *usage) {
  moonscope_bigram row;
  for (size_t index = 0; moonscope_usage_bigram(usage, index, &row); index++) {
    luaL_getsubtable(L, -1, row.first);
    set_count(L, row.second, row.count);
    lua_pop(L, 1);
  }
}

static void fill_operands(lua_State *L, const moonscope_usage *usage) {
  moonscope_operand row;
  for (size_t index = 0; moonscope_usage_operand(usage, index, &row); index++) {
    luaL_getsubtable(L, -1, row.opcode);
    luaL_getsubtable(L, -1, row.field);
    set_count(L, row.text, row.count);
    lua_pop(L, 2);
  }
}

static void fill_registers(lua_State *L, const moonscope_usage *usage) {
  moonscope_register row;
  for (size_t index = 0; moonscope_usage_register(usage, index, &row); index++) {
    lua_createtable(L, 0, 2);
    if (row.get > 0) set_count(L, "get", row.get);
    if (row.set > 0) set_count(L, "set", row.set);
    lua_rawseti(L, -2, row.index);
  }
}

static void fill_functions(lua_State *L, const moonscope_usage *usage) {
  moonscope_function row;
  for (size_t index = 0; moonscope_usage_function(usage, index, &row); index++) {
    lua_createtable(L, 0, 5);
    set_text(L, "name", row.name);
    set_text(L, "source", row.source);
    set_count(L, "line", row.line);
    set_count(L, "calls", row.calls);
    set_count(L, "instructions", row.instructions);
    lua_rawseti(L, -2, (lua_Integer)index + 1);
  }
}

static owner *push_owner(lua_State *L) {
  owner *owner = lua_newuserdatauv(L, sizeof *owner, 0);
  *owner = (struct owner){0};
  if (luaL_newmetatable(L, OWNER_TYPE)) {
    lua_pushcfunction(L, release);
    lua_setfield(L, -2, "__gc");
  }
  lua_setmetatable(L, -2);
  return owner;
}

void ms_push_usage(lua_State *L, moonscope_usage *(*take)(lua_State *L)) {
  static const struct {
    const char *key;
    void (*fill)(lua_State *L, const moonscope_usage *usage);
  } parts[] = {{"insn", fill_insns},          {"bigram", fill_bigrams},
               {"operand", fill_operands},    {"register", fill_registers},
               {"functions", fill_functions}, {NULL, NULL}};
  luaL_checkstack(L, LUA_MINSTACK, "too many results");
  owner *owner = push_owner(L);
  owner->usage = take(L);
  if (!owner->usage) luaL_error(L, "cannot take the counts: %s", strerror(errno));

  lua_createtable(L, 0, 6);
  set_count(L, "instructions", moonscope_usage_instructions(owner->usage));
  for (size_t part = 0; parts[part].key; part++) {
    lua_newtable(L);
    parts[part].fill(L, owner->usage);
    lua_setfield(L, -2, parts[part].key);
  }
  lua_createtable(L, 0, 1);
  lua_pushvalue(L, -3);
  lua_pushcclosure(L, to_text, 1);
  lua_setfield(L, -2, "__tostring");
  lua_setmetatable(L, -2);
  lua_remove(L, -2);
}
