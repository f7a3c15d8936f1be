// Counting a dispatch the slow way, for all that the counting loop cannot do inline.
#ifndef MS_VM_SLOTS_H
#define MS_VM_SLOTS_H

#include "vm/lua_private.h"

static inline bool ms_must_count(const lua_State *L) {
  const ms_mode *mode = &G(L)->ms.now;
  return mode->epoch != MS_EPOCH_IDLE && (mode->everywhere & MS_WATCH_EDGES || L->ms.record);
}

// Fires the events of the edge that leads to `pc`, but for those in `fired`, and counts it. Returns
// false if there is no memory for the function's slots, and then it must not run in the counting
// loop.
bool ms_take_edge(lua_State *L, CallInfo *ci, const Instruction *pc, uintptr_t edge,
                  unsigned fired);

#endif
