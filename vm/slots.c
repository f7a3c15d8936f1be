#include "vm/slots.h"

#include <errno.h>
#include <stdlib.h>

#include "vm/edges.h"
#include "vm/observer.h"
#include "vm/report.h"

static bool allocate_slots(Proto *proto) {
  ms_slots *slots = calloc(1, sizeof *slots + ms_slot_count(proto) * sizeof *slots->counts);
  if (!slots) return false;
  slots->function = proto->ms.function;
  proto->ms.slots = slots;
  proto->ms.slot_offset = (uintptr_t)slots->counts - ms_key_of_slot(proto, 0);
  return true;
}

static __attribute__((noinline)) bool activate(ms_engine *engine, Proto *proto) {
  int programs_errno = errno;
  bool ready = proto->ms.function && (proto->ms.slots || allocate_slots(proto)) &&
               ms_observe_activation(engine->state, proto, proto->ms.slots);
  errno = programs_errno;
  if (ready) proto->ms.epoch = engine->now.epoch;
  engine->missed_counts |= !ready;
  return ready;
}

static inline bool is_active(ms_engine *engine, Proto *proto) {
  return l_likely(proto->ms.epoch == engine->now.epoch) || activate(engine, proto);
}

bool ms_take_edge(lua_State *L, CallInfo *ci, const Instruction *pc, uintptr_t edge,
                  unsigned fired) {
  ms_engine *engine = &G(L)->ms;
  Proto *proto = ci_func(ci)->p;
  if (!is_active(engine, proto)) return false;
  ms_slots *slots = proto->ms.slots;
  uint32_t slot = ms_slot_of_key(proto, edge);
  if (slots->counts[slot] < 0 && L->allowhook && !engine->now.muted) {
    ms_event event;
    event.thread = L;
    event.frame = ci;
    const Instruction *saved_pc = ms_show_pc(ci, pc);
    ptrdiff_t top = ms_cover_registers(L, ci);
    ms_observe_edge(engine->state, &event, slots, slot, fired);
    MS_STACK(L->top) = restorestack(L, top);
    ci->u.l.savedpc = saved_pc;
    if (!ms_must_count(L)) return true;
    if (!is_active(engine, proto)) return false;
  }
  slots->counts[slot]++;
  return true;
}
