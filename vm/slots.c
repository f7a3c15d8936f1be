#include "vm/slots.h"

#include <errno.h>
#include <stdlib.h>

#include "vm/bytecode.h"
#include "vm/edges.h"
#include "vm/observer.h"
#include "vm/report.h"
#include "vm/vm.h"

static bool allocate_slots(Proto *proto) {
  ms_slots *slots = calloc(1, sizeof *slots + ms_slot_count(proto) * sizeof *slots->items);
  if (!slots) return false;
  slots->function = proto->ms.function;
  slots->proto = proto;
  proto->ms.slots = slots;
  proto->ms.slot_offset = (uintptr_t)slots->items - ms_key_of_slot(proto, 0);
  return true;
}

static __attribute__((noinline)) bool activate(ms_engine *engine, Proto *proto) {
  int programs_errno = errno;
  bool ready = proto->ms.function && (proto->ms.slots || allocate_slots(proto)) &&
               ms_observe_activation(engine->state, proto, proto->ms.slots);
  errno = programs_errno;
  if (ready) proto->ms.epoch = engine->epoch;
  engine->missed_counts |= !ready;
  return ready;
}

static inline bool is_active(ms_engine *engine, Proto *proto) {
  return proto->ms.epoch == engine->epoch || activate(engine, proto);
}

// Returns whether a callback has set a hook that wants every instruction.
static bool fire(lua_State *L, CallInfo *ci, const Instruction *pc, ms_slots *slots, uint32_t slot,
                 unsigned fired) {
  if (slots->items[slot].word & MS_SLOT_ARMED && L->allowhook && !G(L)->ms.now.muted) {
    ms_event event;
    event.thread = L;
    event.frame = ci;
    const Instruction *saved_pc = ms_show_pc(ci, pc);
    ptrdiff_t top = ms_cover_registers(L, ci);
    if (!ms_observe_edge(G(L)->ms.state, &event, slots, slot, fired))
      ms_vm_route(&slots->items[slot], GET_OPCODE(*pc), 0);
    MS_STACK(L->top) = restorestack(L, top);
    ci->u.l.savedpc = saved_pc;
  } else if (!fired) {
    return false;
  }
  return L->hookmask & (LUA_MASKLINE | LUA_MASKCOUNT);
}

// A meter can say later that it missed counts. A tracepoint has no way to, so the code fails.
static ms_loop go_on_unseen(lua_State *L, CallInfo *ci, const Instruction *pc) {
  if (!L->allowhook || G(L)->ms.now.muted || !ms_observe_is_traced(G(L)->ms.state, ci_func(ci)->p))
    return MS_LOOP_STEPPING;
  ms_show_pc(ci, pc);
  ms_cover_registers(L, ci);
  ms_vm_raise_memory_error(L);
}

ms_loop ms_take_edge(lua_State *L, CallInfo *ci, const Instruction *pc, uintptr_t edge,
                     unsigned fired, bool is_hooked) {
  Proto *proto = ci_func(ci)->p;
  uint32_t slot = ms_slot_of_key(proto, edge);
  int index = (int)(pc - proto->code);
  if (!is_active(&G(L)->ms, proto)) return go_on_unseen(L, ci, pc);
  ms_slots *slots = proto->ms.slots;
  if (fire(L, ci, pc, slots, slot, fired) && !is_hooked) {
    L->oldpc = index;
    is_hooked = true;
  }
  if (!ms_must_count(L)) return is_hooked ? MS_LOOP_STEPPING : MS_LOOP_PLAIN;
  if (!is_active(&G(L)->ms, proto)) return MS_LOOP_STEPPING;
  slots->items[slot].word += MS_SLOT_UNIT;
  if (!is_hooked) return MS_LOOP_COUNTING;
  // The stepping loop counts every exit, so none may be implied as well.
  int implied = ms_implied_exit(*pc);
  if (implied != MS_IMPLIED_NONE)
    slots->items[ms_exit_slot(index + 1, implied)].word -= MS_SLOT_UNIT;
  return MS_LOOP_STEPPING;
}
