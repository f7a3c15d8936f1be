// Counting a dispatch the slow way, for all that the counting loop cannot do inline.
#ifndef MS_VM_SLOTS_H
#define MS_VM_SLOTS_H

#include "vm/lua_private.h"

// Counts the edge that leads to the next dispatch. Returns false if there is no memory for the
// function's slots, and then it must not run in the counting loop.
bool ms_take_edge(lua_State *L, CallInfo *ci, uintptr_t edge);

#endif
