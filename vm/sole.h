// While one tracepoint alone wants the events of functions, the observer lets the engine call it
// directly for lines, calls and returns.
#ifndef MS_VM_SOLE_H
#define MS_VM_SOLE_H

#include "vm/perform.h"

MS_INLINE void ms_call_sole(ms_engine *engine, ms_callback *sole, ms_callback_kind kind,
                            ms_event *event) {
  if (l_unlikely(ms_call_back(engine, sole, kind, event)))
    ms_observe_silence(event->callback, event);
}

// Returns false, with nothing done, if the observer must first make room for the open call.
MS_INLINE bool ms_offer_call_to_sole(ms_engine *engine, ms_event *event, ms_event_type type) {
  ms_callback *sole = engine->sole_callback;
  unsigned events = sole->events;
  if (l_likely(events & (type == MS_EVENT_CALL ? MS_EVENT_RETURN : MS_EVENT_C_RETURN))) {
    ms_open_calls *calls = ms_open_calls_of(event->thread->ms.record);
    if (l_unlikely(!calls || calls->count == calls->capacity)) return false;
    event->frame->callstatus |= MS_FRAME_WATCHED;
    calls->items[calls->count++] = (ms_open_call){event->frame, sole->id};
  }
  event->type = type;
  if (l_likely(events & type)) ms_call_sole(engine, sole, sole->kind, event);
  return true;
}

// For a watched frame that returns, or makes a tail call.
MS_INLINE void ms_announce_return(lua_State *L, ms_event *event) {
  ms_engine *engine = &G(L)->ms;
  ms_open_calls *calls = ms_open_calls_of(L->ms.record);
  const ms_open_call *last = &calls->items[calls->count - 1];
  ms_callback *sole = engine->sole_callback;
  bool is_only_one = l_unlikely(calls->count == 1) || l_likely(last[-1].frame != event->frame);
  if (is_only_one && l_likely(sole) && l_likely(last->callback_id == sole->id) &&
      l_likely(!engine->now.muted)) {
    calls->count--;
    event->frame->callstatus &= ~MS_FRAME_WATCHED;
    ms_call_sole(engine, sole, sole->kind, event);
  } else {
    ms_observe_return(L->ms.record, event);
  }
}

#endif
