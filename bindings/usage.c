// Converts a moonscope_usage to a table. Its metatable keeps the original, to print from.
#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>

#include "bindings/bindings.h"

static void release(void *usage) {
  moonscope_usage_free(usage);
}

static int to_text(lua_State *L) {
  const ms_owner *usage = lua_touserdata(L, lua_upvalueindex(1));
  ms_owner *owner = ms_push_owner(L, free);
  if (!usage->snapshot) return luaL_error(L, "this usage has been finalized");
  const char *text = ms_own(L, owner, moonscope_usage_text(usage->snapshot));
  size_t size = strlen(text);
  lua_pushlstring(L, text, size - (size > 0 && text[size - 1] == '\n'));
  ms_drop_owner(L, owner);
  return 1;
}

static void fill_insns(lua_State *L, const moonscope_usage *usage) {
  moonscope_insn row;
  for (size_t index = 0; moonscope_usage_insn(usage, index, &row); index++)
    ms_set_count(L, row.opcode, row.count);
}

static void fill_bigrams(lua_State *L, const moonscope_usage *usage) {
  moonscope_bigram row;
  for (size_t index = 0; moonscope_usage_bigram(usage, index, &row); index++) {
    luaL_getsubtable(L, -1, row.first);
    ms_set_count(L, row.second, row.count);
    lua_pop(L, 1);
  }
}

static void fill_operands(lua_State *L, const moonscope_usage *usage) {
  moonscope_operand row;
  for (size_t index = 0; moonscope_usage_operand(usage, index, &row); index++) {
    luaL_getsubtable(L, -1, row.opcode);
    luaL_getsubtable(L, -1, row.field);
    ms_set_count(L, row.text, row.count);
    lua_pop(L, 2);
  }
}

static void fill_registers(lua_State *L, const moonscope_usage *usage) {
  moonscope_register row;
  for (size_t index = 0; moonscope_usage_register(usage, index, &row); index++) {
    lua_createtable(L, 0, 2);
    if (row.get > 0) ms_set_count(L, "get", row.get);
    if (row.set > 0) ms_set_count(L, "set", row.set);
    lua_rawseti(L, -2, row.index);
  }
}

static void fill_functions(lua_State *L, const moonscope_usage *usage) {
  moonscope_function row;
  for (size_t index = 0; moonscope_usage_function(usage, index, &row); index++) {
    lua_createtable(L, 0, 5);
    ms_set_text(L, "name", row.name);
    ms_set_text(L, "source", row.source);
    ms_set_count(L, "line", row.line);
    ms_set_count(L, "calls", row.calls);
    ms_set_count(L, "instructions", row.instructions);
    lua_rawseti(L, -2, (lua_Integer)index + 1);
  }
}

ms_owner *ms_push_usage_owner(lua_State *L) {
  return ms_push_owner(L, release);
}

void ms_convert_usage(lua_State *L, int index) {
  static const struct {
    const char *key;
    void (*fill)(lua_State *L, const moonscope_usage *usage);
  } parts[] = {{"insn", fill_insns},          {"bigram", fill_bigrams},
               {"operand", fill_operands},    {"register", fill_registers},
               {"functions", fill_functions}, {NULL, NULL}};
  luaL_checkstack(L, LUA_MINSTACK, "too many results");
  index = lua_absindex(L, index);
  const moonscope_usage *usage = ((ms_owner *)lua_touserdata(L, index))->snapshot;
  lua_createtable(L, 0, 6);
  ms_set_count(L, "instructions", moonscope_usage_instructions(usage));
  for (size_t part = 0; parts[part].key; part++) {
    lua_newtable(L);
    parts[part].fill(L, usage);
    lua_setfield(L, -2, parts[part].key);
  }
  lua_createtable(L, 0, 1);
  lua_pushvalue(L, index);
  lua_pushcclosure(L, to_text, 1);
  lua_setfield(L, -2, "__tostring");
  lua_setmetatable(L, -2);
  lua_replace(L, index);
}
