// ms.coverage.
#include <lauxlib.h>

#include "bindings/bindings.h"

static int start(lua_State *L) {
  if (ms_first_option(L, 1)) ms_refuse_option(L, 1, "there are none");
  moonscope_coverage_start(L);
  return 0;
}

static int stop(lua_State *L) {
  moonscope_coverage_stop(L);
  return 0;
}

static int running(lua_State *L) {
  lua_pushboolean(L, moonscope_coverage_running(L));
  return 1;
}

static int clear(lua_State *L) {
  moonscope_coverage_clear(L);
  return 0;
}

static void set_lines(lua_State *L, const moonscope_coverage *coverage, size_t source) {
  lua_newtable(L);
  moonscope_line_hits row;
  for (size_t index = 0; moonscope_coverage_line(coverage, source, index, &row); index++) {
    lua_pushinteger(L, (lua_Integer)row.hits);
    lua_rawseti(L, -2, row.line);
  }
  lua_setfield(L, -2, "lines");
}

static void set_branches(lua_State *L, const moonscope_coverage *coverage, size_t source) {
  lua_newtable(L);
  moonscope_branch_hits row;
  for (size_t index = 0; moonscope_coverage_branch(coverage, source, index, &row); index++) {
    lua_createtable(L, 0, 3);
    ms_set_count(L, "line", row.line);
    ms_set_count(L, "when_true", row.when_true);
    ms_set_count(L, "when_false", row.when_false);
    lua_rawseti(L, -2, (lua_Integer)index + 1);
  }
  lua_setfield(L, -2, "branches");
}

static void set_functions(lua_State *L, const moonscope_coverage *coverage, size_t source) {
  lua_newtable(L);
  moonscope_function_hits row;
  for (size_t index = 0; moonscope_coverage_function(coverage, source, index, &row); index++) {
    lua_createtable(L, 0, 3);
    ms_set_text(L, "name", row.name);
    ms_set_count(L, "line", row.line);
    ms_set_count(L, "calls", row.calls);
    lua_rawseti(L, -2, (lua_Integer)index + 1);
  }
  lua_setfield(L, -2, "functions");
}

static void release(void *coverage) {
  moonscope_coverage_free(coverage);
}

static int snapshot(lua_State *L) {
  ms_owner *owner = ms_push_owner(L, release);
  const moonscope_coverage *coverage = ms_own(L, owner, moonscope_coverage_take(L));
  lua_newtable(L);
  const char *name;
  for (size_t source = 0; (name = moonscope_coverage_source(coverage, source)); source++) {
    lua_createtable(L, 0, 4);
    ms_set_text(L, "source", name);
    set_lines(L, coverage, source);
    set_branches(L, coverage, source);
    set_functions(L, coverage, source);
    lua_rawseti(L, -2, (lua_Integer)source + 1);
  }
  ms_drop_owner(L, owner);
  return 1;
}

void ms_bind_coverage(lua_State *L) {
  static const luaL_Reg functions[] = {{"start", start},       {"stop", stop},
                                       {"running", running},   {"clear", clear},
                                       {"snapshot", snapshot}, {NULL, NULL}};
  luaL_newlib(L, functions);
  lua_setfield(L, -2, "coverage");
}
