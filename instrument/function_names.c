#include "instrument/function_names.h"

#include <stdio.h>
#include <stdlib.h>

#include "vm/bytecode.h"
#include "vm/c_names.h"

const char *ms_lua_function_name(const ms_proto *proto, char buffer[MS_NAME_BUFFER_SIZE]) {
  const ms_function *function = ms_vm_function_of(proto);
  if (!function) return "?";
  if (function->name) return function->name;
  if (function == function->source->functions) return "main chunk";
  snprintf(buffer, MS_NAME_BUFFER_SIZE, "%s:%d", function->source->name,
           ms_vm_outline_of(proto).line);
  return buffer;
}

// Searching the modules is slow, so each function's code is searched for once. Closures that share
// their code have one entry, which names only the first to be seen.
typedef struct ms_c_name {
  ms_c_function function;
  UT_hash_handle hh;
  bool is_found;
  char name[MS_C_NAME_SIZE];
} c_name;

static const c_name *look_up(lua_State *L, ms_c_function function) {
  ms_state *state = ms_state_of(L);
  c_name *entry;
  HASH_FIND(hh, state->c_names, &function.code, sizeof function.code, entry);
  if (entry || !(entry = malloc(sizeof *entry))) return entry;
  entry->function = function;
  entry->is_found = ms_vm_library_name(L, function, entry->name);
  HASH_ADD(hh, state->c_names, function.code, sizeof function.code, entry);
  if (entry->hh.tbl) return entry;
  free(entry);
  return NULL;
}

const char *ms_c_function_name(lua_State *L, ms_frame *frame) {
  ms_c_function function = ms_vm_c_function_of(frame);
  const c_name *entry = look_up(L, function);
  bool is_named = entry && entry->is_found && entry->function.closure == function.closure;
  return is_named ? entry->name : ms_vm_call_site_name(L, frame) ?: ms_vm_inner_library_name(function.code);
}

void ms_forget_c_names(ms_state *state) {
  MS_HASH_FREE(state->c_names, free);
}
