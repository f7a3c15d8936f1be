// luaV_execute: three loops, and the passing of a running function between them.
// Part of lua_core.c, where it follows the rest of lvm.c.
#include "vm/edges.h"
#include "vm/slots.h"

typedef enum ms_loop { MS_LOOP_PLAIN, MS_LOOP_COUNTING, MS_LOOP_STEPPING } ms_loop;

typedef struct ms_handoff {
  const Instruction *pc; // NULL unless a loop has stopped short, just before this instruction.
  CallInfo *ci;
  ms_loop loop;
  uintptr_t first_edge; // For the stepping loop, if a yield interrupted the function; else 0.
} ms_handoff;

// All that can be due between two dispatches: the program's hooks, events, then the count.
// Returns the loop that must make the next dispatch.
static inline ms_loop attend_to_edge(lua_State *L, CallInfo *ci, const Instruction *pc,
                                     uintptr_t edge, bool trap) {
  if (trap) {
    ci->u.l.ms_edge = edge; // The hook may yield.
    trap = luaG_traceexec(L, pc);
  }
  if (ms_must_count(L) && !ms_take_edge(L, ci, pc, edge)) return MS_LOOP_STEPPING;
  if (trap) return MS_LOOP_STEPPING;
  return ms_must_count(L) ? MS_LOOP_COUNTING : MS_LOOP_PLAIN;
}

static inline uintptr_t first_edge(ms_handoff *handoff, const Instruction *pc) {
  uintptr_t edge = handoff->first_edge;
  handoff->first_edge = 0;
  return edge ? edge : ms_edge_key(pc, 0);
}

// clang-format off
#define THIS_LOOP MS_LOOP_PLAIN
#define THIS_LOOP_NAME plain_loop
#include "vm/loop.h"

#define THIS_LOOP MS_LOOP_COUNTING
#define THIS_LOOP_NAME counting_loop
#include "vm/loop.h"

#define THIS_LOOP MS_LOOP_STEPPING
#define THIS_LOOP_NAME stepping_loop
#include "vm/loop.h"
// clang-format on

static __attribute__((noinline)) void run_loops(lua_State *L, ms_handoff *handoff) {
  do {
    switch (handoff->loop) {
    case MS_LOOP_PLAIN: plain_loop(L, handoff->ci, handoff); break;
    case MS_LOOP_COUNTING: counting_loop(L, handoff->ci, handoff); break;
    case MS_LOOP_STEPPING: stepping_loop(L, handoff->ci, handoff); break;
    }
  } while (handoff->pc);
}

inline __attribute__((always_inline)) void luaV_execute(lua_State *L, CallInfo *ci) {
  ms_handoff handoff;
  handoff.pc = NULL;
  handoff.first_edge = 0;
  if (!ms_must_count(L)) {
    plain_loop(L, ci, &handoff);
  } else {
    counting_loop(L, ci, &handoff);
  }
  if (l_unlikely(handoff.pc)) run_loops(L, &handoff);
}

static void continue_along(lua_State *L, CallInfo *ci, uintptr_t edge) {
  run_loops(L, &(ms_handoff){.ci = ci, .loop = MS_LOOP_STEPPING, .first_edge = edge});
}

void ms_continue_after_hook(lua_State *L, CallInfo *ci) {
  continue_along(L, ci, ci->u.l.ms_edge);
}

void ms_continue_after_yield(lua_State *L, CallInfo *ci) {
  const Instruction *from = ci->u.l.savedpc;
  ms_flow flow = ms_flow_of(from[-1]);
  luaV_finishOp(L);
  if (flow == MS_FLOW_NEXT || flow == MS_FLOW_TAILCALL) {
    luaV_execute(L, ci);
    return;
  }
  const Proto *proto = ci_func(ci)->p;
  uintptr_t edge = flow == MS_FLOW_TFORCALL ? ci->u.l.ms_edge : ms_edge_key(from, 0);
  bool skipped_its_jump = ci->u.l.savedpc > from;
  if (!skipped_its_jump) {
    int origin = (int)ms_slot_of_key(proto, edge) / 2;
    edge = ms_key_of_slot(proto, ms_resumed_slot(proto, origin));
  }
  continue_along(L, ci, edge);
}
