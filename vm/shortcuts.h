// While one tracepoint alone wants the events of Lua functions, the observer can let the tracing
// loop call it directly for lines, calls and returns. Part of lua_core.c.
#include "vm/perform.h"
#include "vm/slots.h"

#define MS_INLINE static inline __attribute__((always_inline))

MS_INLINE bool may_fire(const lua_State *L) {
  return L->allowhook > G(L)->ms.now.muted;
}

MS_INLINE void call_sole_callback(lua_State *L, ms_event *event) {
  if (l_unlikely(ms_call_back(G(L)->ms.sole_callback, event)))
    ms_observe_silence(G(L)->ms.stage->callback, event);
}

MS_INLINE bool has_room_for_open_call(const lua_State *L) {
  const ms_open_calls *calls = ms_open_calls_of(L->ms.record);
  return calls && calls->count < calls->capacity;
}

MS_INLINE bool is_disturbed(const lua_State *L, const CallInfo *ci, uint64_t epoch) {
  return G(L)->ms.now.epoch != epoch || ci->u.l.trap;
}

// Returns the events that it has dealt with, or MS_ALL_FIRED if the loop may go straight on.
enum { MS_ALL_FIRED = -1 };

MS_INLINE int fire_shortcuts(lua_State *L, CallInfo *ci, int64_t slot, uint64_t epoch) {
  ms_event event;
  event.thread = L;
  event.frame = ci;
  if (slot & MS_SLOT_CALL) {
    const ms_callback *callback = G(L)->ms.sole_callback;
    if (callback->events & MS_EVENT_RETURN) {
      if (!has_room_for_open_call(L)) return 0;
      ms_open_calls *calls = ms_open_calls_of(L->ms.record);
      calls->items[calls->count++] = (ms_open_call){ci, callback->id};
      ci->callstatus |= MS_FRAME_WATCHED;
    }
    event.type = MS_EVENT_CALL;
    if (callback->events & MS_EVENT_CALL) call_sole_callback(L, &event);
    if (is_disturbed(L, ci, epoch)) return MS_EVENT_CALL;
    if (!(slot & MS_SLOT_LINE)) return MS_ALL_FIRED;
  }
  event.type = MS_EVENT_LINE;
  call_sole_callback(L, &event);
  return is_disturbed(L, ci, epoch) ? MS_EVENT_BRANCH | MS_EVENT_CALL | MS_EVENT_LINE
                                    : MS_ALL_FIRED;
}

MS_INLINE int take_shortcut(lua_State *L, CallInfo *ci, const Instruction *pc, int64_t slot,
                            uint64_t epoch) {
  if (!(slot & MS_SLOT_SHORTCUTS) || !may_fire(L)) return 0;
  MS_STACK(L->top) = ms_end_of_registers(ci);
  const Instruction *saved_pc = ms_show_pc(ci, pc);
  int fired = fire_shortcuts(L, ci, slot, epoch);
  ci->u.l.savedpc = saved_pc;
  return fired;
}

// RETURN0 and RETURN1 bypass luaD_poscall, which reports every other return.
static __attribute__((noinline)) void report_short_return(lua_State *L, CallInfo *ci,
                                                          Instruction i) {
  ms_give_attention(L, false);
  if (!(ci->callstatus & MS_FRAME_WATCHED)) return;
  MS_STACK(L->top) = ms_end_of_registers(ci);
  ms_event event;
  ms_describe_return(&event, L, ci, MS_REASON_RETURN, MS_STACK(ci->func) + 1 + GETARG_A(i),
                     GET_OPCODE(i) == OP_RETURN1);
  ms_open_calls *calls = ms_open_calls_of(L->ms.record);
  const ms_open_call *last = &calls->items[calls->count - 1];
  const ms_callback *sole = G(L)->ms.sole_callback;
  bool is_only_one = calls->count == 1 || last[-1].frame != ci;
  if (sole && last->callback_id == sole->id && is_only_one && !G(L)->ms.now.muted) {
    calls->count--;
    ci->callstatus &= ~MS_FRAME_WATCHED;
    call_sole_callback(L, &event);
  } else {
    ms_observe_return(L->ms.record, &event);
  }
}
