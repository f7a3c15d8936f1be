// Turns what happens in the VM into events for the observer. Each of these leaves the traced
// thread's stack as it was, though perhaps moved, and safe from the collector meanwhile.
#ifndef MS_VM_REPORT_H
#define MS_VM_REPORT_H

#include "vm/lua_private.h"

#include "vm/event.h"

void ms_report_c_call(lua_State *L);
void ms_report_c_return(lua_State *L, CallInfo *ci, int n_results);
void ms_report_return(lua_State *L, CallInfo *ci, int n_results);
StkId ms_report_tail_call(lua_State *L, CallInfo *ci, StkId callee);
void ms_report_lost_frames(lua_State *L, CallInfo *survivor, ms_reason reason);
void ms_report_error(lua_State *L, int status);
void ms_report_catch(lua_State *L, lua_State *holder, int status);
StkId ms_report_coroutine(lua_State *L, ms_event_type type, StkId first_argument);
void ms_report_coroutine_end(lua_State *L, lua_State *from, int status);

static inline CallInfo *ms_nearest_lua_frame(lua_State *L) {
  CallInfo *ci = L->ci;
  while (ci && !isLua(ci)) ci = ci->previous;
  return ci;
}

// An event's place for vm/ignored.h, or 0. An instruction's address has two bits to spare.
static inline uintptr_t ms_place_in(const CallInfo *ci, ms_event_type type) {
  uintptr_t instruction = ci ? (uintptr_t)ci->u.l.savedpc : 0;
  switch (ci ? type : 0) {
  case MS_EVENT_YIELD: return instruction;
  case MS_EVENT_RESUME: return instruction + 1;
  case MS_EVENT_ERROR: return instruction + 2;
  case MS_EVENT_CATCH: return instruction + 3;
  default: return 0;
  }
}

static inline void ms_set_event_values(ms_event *event, lua_State *holder, StkId first, int count) {
  event->values.holder = holder;
  event->values.position = savestack(holder, first);
  event->values.count = count;
}

static inline void ms_describe_return(ms_event *event, ms_event_type type, lua_State *L,
                                      CallInfo *ci, ms_reason reason, StkId results,
                                      int n_results) {
  event->type = type;
  event->thread = L;
  event->frame = ci;
  event->reason = reason;
  ms_set_event_values(event, L, results, n_results);
}

// This is not the frame's own top, which creeps up as callbacks use `debug` on the thread.
static inline StkId ms_end_of_registers(const CallInfo *ci) {
  return MS_STACK(ci->func) + 1 + ci_func(ci)->p->maxstacksize;
}

// The collector takes a stack to end at its top, which a running Lua function does not keep up.
// Returns what to restore the top from.
static inline ptrdiff_t ms_cover_registers(lua_State *L, const CallInfo *ci) {
  ptrdiff_t top = savestack(L, MS_STACK(L->top));
  if (MS_STACK(L->top) < ms_end_of_registers(ci)) MS_STACK(L->top) = ms_end_of_registers(ci);
  return top;
}

// Makes it look as if the instruction at `pc` had begun, which is what hooks see too. Put back
// what this returns: Lua 5.4.4 takes the line of some errors from a stale value.
static inline const Instruction *ms_show_pc(CallInfo *ci, const Instruction *pc) {
  const Instruction *saved_pc = ci->u.l.savedpc;
  ci->u.l.savedpc = pc + 1;
  return saved_pc;
}

#endif
