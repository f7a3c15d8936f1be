#include "vm/slots.h"

#include <errno.h>
#include <stdlib.h>

#include "vm/edges.h"
#include "vm/observer.h"

static bool allocate_slots(Proto *proto) {
  ms_slots *slots = calloc(1, sizeof *slots + ms_slot_count(proto) * sizeof *slots->counts);
  if (!slots) return false;
  slots->function = proto->ms.function;
  proto->ms.slots = slots;
  proto->ms.slot_offset = (uintptr_t)slots->counts - ms_key_of_slot(proto, 0);
  return true;
}

static bool activate(ms_engine *engine, Proto *proto) {
  int programs_errno = errno;
  bool ready = proto->ms.function && (proto->ms.slots || allocate_slots(proto)) &&
               ms_observe_activation(engine->state, proto, proto->ms.slots);
  errno = programs_errno;
  if (ready) proto->ms.epoch = engine->epoch;
  return ready;
}

bool ms_take_edge(lua_State *L, CallInfo *ci, uintptr_t edge) {
  ms_engine *engine = &G(L)->ms;
  Proto *proto = ci_func(ci)->p;
  if (proto->ms.epoch != engine->epoch && !activate(engine, proto)) {
    engine->missed_counts = true;
    return false;
  }
  proto->ms.slots->counts[ms_slot_of_key(proto, edge)]++;
  return true;
}
