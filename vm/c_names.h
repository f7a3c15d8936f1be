// The names of C functions. Nothing here allocates or uses a Lua stack.
#ifndef MS_VM_C_NAMES_H
#define MS_VM_C_NAMES_H

#include <lua.h>

#include "vm/engine.h"

typedef struct ms_c_function {
  lua_CFunction code;
  const void *closure; // NULL if it has no upvalues.
} ms_c_function;

ms_c_function ms_vm_c_function_of(const ms_frame *frame);

enum { MS_C_NAME_SIZE = 96 };

// Finds the function in package.loaded, and writes a name such as "print" or "string.find".
bool ms_vm_library_name(lua_State *L, ms_c_function function, char name[MS_C_NAME_SIZE]);

// A description of one of the standard library's functions that no module holds, or NULL.
const char *ms_vm_inner_library_name(lua_CFunction code);

// What the frame's caller calls it, or NULL.
const char *ms_vm_call_site_name(lua_State *L, ms_frame *frame);

#endif
