// luaV_execute: three loops, and the passing of a running function between them.
// Part of lua_core.c, where it follows the rest of lvm.c.
#include "vm/bytecode.h"
#include "vm/edges.h"
#include "vm/shortcuts.h"

// All that can be due between two dispatches: a pause, the program's hooks, events, then the count.
// Returns the loop that must make the next dispatch.
static __attribute__((noinline)) ms_loop attend_to_edge(lua_State *L, CallInfo *ci,
                                                        const Instruction *pc, uintptr_t edge,
                                                        bool trap, unsigned fired) {
  if (ms_attention_is_due(L)) {
    int origin = ms_origin_of_key(ci_func(ci)->p, edge);
    ms_observe_pause(&(ms_pause){.thread = L, .has_new_frame = origin == 0, .pc = origin});
  }
  if (trap) {
    ci->u.l.ms_edge = edge; // The hook may yield.
    trap = luaG_traceexec(L, pc);
  }
  if (ms_must_count(L)) return ms_take_edge(L, ci, pc, edge, fired, trap);
  if (!trap && fired &&
      L->hookmask & (LUA_MASKLINE | LUA_MASKCOUNT)) { // A callback has set a hook.
    L->oldpc = (int)(pc - ci_func(ci)->p->code);
    trap = true;
  }
  return trap ? MS_LOOP_STEPPING : MS_LOOP_PLAIN;
}

static inline uintptr_t first_edge(uintptr_t *interrupted_edge, const Instruction *pc) {
  uintptr_t edge = *interrupted_edge;
  *interrupted_edge = 0;
  return edge ? edge : ms_edge_key(pc, 0);
}

// luaD_precall's most common case: a Lua function, with its stack and frame already there.
MS_INLINE CallInfo *begin_call(lua_State *L, StkId function, int n_results) {
  CallInfo *ci = L->ci->next;
  if (!ttisLclosure(s2v(function)) || l_unlikely(!ci)) return luaD_precall(L, function, n_results);
  const Proto *proto = clLvalue(s2v(function))->p;
  StkId top = MS_STACK(L->top), parameters_end = function + 1 + proto->numparams;
  if (l_unlikely(top + proto->maxstacksize >= MS_STACK(L->stack_last)))
    return luaD_precall(L, function, n_results);
  L->ci = ci;
  MS_STACK(ci->func) = function;
  MS_STACK(ci->top) = function + 1 + proto->maxstacksize;
  ci->nresults = (short)n_results;
  ci->callstatus = 0;
  ci->u.l.savedpc = proto->code;
  for (; l_unlikely(top < parameters_end); MS_STACK(L->top) = ++top) setnilvalue(s2v(top));
  return ci;
}

// clang-format off
#define luaD_precall begin_call

#define THIS_LOOP MS_LOOP_PLAIN
#define THIS_LOOP_NAME ms_plain_loop
#define THIS_LOOP_IS_SHARED
#include "vm/loop.h"

#define THIS_LOOP MS_LOOP_COUNTING
#define THIS_LOOP_NAME counting_loop
#define THIS_LOOP_HAS_STUBS
#include "vm/loop.h"

#define THIS_LOOP MS_LOOP_STEPPING
#define THIS_LOOP_NAME(...) stepping_loop(__VA_ARGS__, uintptr_t interrupted_edge)
#define THIS_LOOP_STEPS
#include "vm/loop.h"

#undef luaD_precall
// clang-format on

const ms_vm_entries *ms_vm_counting_entries;

// A label's address can be taken only within its function, which does so when it has no frame.
__attribute__((constructor(101))) static void find_entries(void) {
  static const Instruction none;
  counting_loop(NULL, NULL, &none);
}

__attribute__((noinline)) void ms_run_loops(lua_State *L, ms_handoff handoff) {
  do {
    switch (handoff.loop) {
    case MS_LOOP_PLAIN: handoff = ms_plain_loop(L, L->ci, handoff.pc); break;
    case MS_LOOP_COUNTING: handoff = counting_loop(L, L->ci, handoff.pc); break;
    case MS_LOOP_STEPPING: handoff = stepping_loop(L, L->ci, handoff.pc, 0); break;
    }
  } while (handoff.pc);
}

void luaV_execute(lua_State *L, CallInfo *ci) {
  ms_handoff handoff = ms_must_count(L) ? counting_loop(L, ci, NULL) : ms_plain_loop(L, ci, NULL);
  if (l_unlikely(handoff.pc)) ms_run_loops(L, handoff);
}

static void continue_along(lua_State *L, uintptr_t edge) {
  ms_handoff handoff = stepping_loop(L, L->ci, NULL, edge);
  if (handoff.pc) ms_run_loops(L, handoff);
}

void ms_continue_after_hook(lua_State *L, CallInfo *ci) {
  continue_along(L, ci->u.l.ms_edge);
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
    edge = ms_key_of_slot(proto, ms_resumed_slot(proto, ms_origin_of_key(proto, edge)));
  }
  continue_along(L, edge);
}
