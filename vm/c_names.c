#include "vm/lua_private.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

#include "vm/c_names.h"

static ms_c_function c_function_in(const TValue *value) {
  if (ttisCclosure(value)) return (ms_c_function){clCvalue(value)->f, clCvalue(value)};
  return (ms_c_function){ttislcf(value) ? fvalue(value) : NULL, NULL};
}

ms_c_function ms_vm_c_function_of(const CallInfo *frame) {
  return c_function_in(s2v(MS_STACK(frame->func)));
}

// Returns the next field that has a name, or NULL. Start with `node` NULL.
static const Node *next_field(const Table *table, const Node *node) {
  for (node = node ? node + 1 : gnode(table, 0); node < gnode(table, sizenode(table)); node++)
    if (!isempty(gval(node)) && keyisshrstr(node)) return node;
  return NULL;
}

static const char *name_of(const Node *field) {
  return getstr(keystrval(field));
}

static const Table *loaded_modules(lua_State *L) {
  const Table *registry = hvalue(&G(L)->l_registry);
  for (const Node *field = NULL; (field = next_field(registry, field));)
    if (ttistable(gval(field)) && strcmp(name_of(field), LUA_LOADED_TABLE) == 0)
      return hvalue(gval(field));
  return NULL;
}

// The shortest name wins, so that the order of a table's keys does not matter.
static void consider(char best[MS_C_NAME_SIZE], const char *module, const char *field) {
  char name[MS_C_NAME_SIZE];
  bool is_global = strcmp(module, LUA_GNAME) == 0;
  snprintf(name, sizeof name, "%s%s%s", is_global ? "" : module, is_global ? "" : ".", field);
  size_t size = strlen(name), best_size = strlen(best);
  if (best_size == 0 || size < best_size || (size == best_size && strcmp(name, best) < 0))
    memcpy(best, name, size + 1);
}

bool ms_vm_library_name(lua_State *L, ms_c_function function, char name[MS_C_NAME_SIZE]) {
  const Table *modules = loaded_modules(L);
  *name = '\0';
  for (const Node *module = NULL; modules && (module = next_field(modules, module));) {
    if (!ttistable(gval(module))) continue;
    for (const Node *field = NULL; (field = next_field(hvalue(gval(module)), field));) {
      ms_c_function found = c_function_in(gval(field));
      if (found.code == function.code && found.closure == function.closure)
        consider(name, name_of(module), name_of(field));
    }
  }
  return *name != '\0';
}

const char *ms_vm_call_site_name(lua_State *L, CallInfo *frame) {
  lua_Debug call = {.i_ci = frame};
  lua_getinfo(L, "n", &call);
  return call.name;
}
