// Counting a dispatch the slow way, for all that the loops cannot do in line.
#ifndef MS_VM_SLOTS_H
#define MS_VM_SLOTS_H

#include "vm/lua_private.h"

static inline bool ms_must_count(const lua_State *L) {
  const ms_mode *mode = &G(L)->ms.now;
  return mode->watched & MS_WATCH_EDGES && (mode->everywhere & MS_WATCH_EDGES || L->ms.record);
}

typedef enum ms_loop {
  MS_LOOP_PLAIN,
  MS_LOOP_COUNTING,
  MS_LOOP_STEPPING,
} ms_loop;

typedef struct ms_handoff {
  const Instruction *pc; // NULL unless a loop has stopped short, just before this instruction.
  ms_loop loop;          // The one that is to go on from there.
} ms_handoff;

// The first may stop short. Given `ready_pc`, it starts there, and takes nothing to be due.
// The second goes on from a stop, through any loops, to the end.
__attribute__((visibility("hidden"))) ms_handoff ms_plain_loop(lua_State *L, CallInfo *ci,
                                                               const Instruction *ready_pc);
__attribute__((visibility("hidden"))) void ms_run_loops(lua_State *L, ms_handoff handoff);

// Fires the events of the edge that leads to `pc`, but for those in `fired`, and counts it.
// Returns the loop for the next dispatch, which is the stepping loop if the program's hooks want
// that, or if there is no memory for the function's slots.
ms_loop ms_take_edge(lua_State *L, CallInfo *ci, const Instruction *pc, uintptr_t edge,
                     unsigned fired, bool is_hooked);

#endif
