#ifndef MS_INSTRUMENT_C_NAMES_H
#define MS_INSTRUMENT_C_NAMES_H

#include <lua.h>
#include <stdbool.h>

// Replaces the C function on top of the stack with its name in a loaded module, such as "print"
// or "string.find". If it has none, pops it and returns false. May raise a memory error.
bool ms_replace_with_library_name(lua_State *L);

#endif
