// While one tracepoint alone wants the events of functions, the observer lets the engine call it
// directly for lines, calls and returns.
#ifndef MS_VM_SOLE_H
#define MS_VM_SOLE_H

#include "vm/perform.h"

#define MS_INLINE static inline __attribute__((always_inline))

MS_INLINE void ms_call_sole(lua_State *L, ms_event *event) {
  if (l_unlikely(ms_call_back(G(L)->ms.sole_callback, event)))
    ms_observe_silence(G(L)->ms.stage->callback, event);
}

// Returns false, with nothing done, if the observer must first make room for the open call.
MS_INLINE bool ms_offer_call_to_sole(lua_State *L, ms_event *event, ms_event_type type) {
  const ms_callback *callback = G(L)->ms.sole_callback;
  if (callback->events & (type == MS_EVENT_CALL ? MS_EVENT_RETURN : MS_EVENT_C_RETURN)) {
    ms_open_calls *calls = ms_open_calls_of(L->ms.record);
    if (!calls || calls->count == calls->capacity) return false;
    calls->items[calls->count++] = (ms_open_call){event->frame, callback->id};
    event->frame->callstatus |= MS_FRAME_WATCHED;
  }
  event->type = type;
  if (callback->events & type) ms_call_sole(L, event);
  return true;
}

// For a watched frame that returns, or makes a tail call.
MS_INLINE void ms_announce_return(lua_State *L, ms_event *event) {
  ms_open_calls *calls = ms_open_calls_of(L->ms.record);
  const ms_open_call *last = &calls->items[calls->count - 1];
  const ms_callback *sole = G(L)->ms.sole_callback;
  bool is_only_one = calls->count == 1 || last[-1].frame != event->frame;
  if (sole && last->callback_id == sole->id && is_only_one && !G(L)->ms.now.muted) {
    calls->count--;
    event->frame->callstatus &= ~MS_FRAME_WATCHED;
    ms_call_sole(L, event);
  } else {
    ms_observe_return(L->ms.record, event);
  }
}

#endif
