// The counting loop's way to the sole callback. Part of lua_core.c.
#include "vm/slots.h"
#include "vm/sole.h"

MS_INLINE bool may_fire(const lua_State *L) {
  return L->allowhook > G(L)->ms.now.muted;
}

MS_INLINE bool is_disturbed(const ms_engine *engine, const CallInfo *ci, uint64_t epoch) {
  return l_unlikely((engine->epoch ^ epoch) | (uint64_t)ci->u.l.trap);
}

// The frame's top is three loads nearer than the end of its registers, and will do if it is put
// back whenever a callback has raised it.
MS_INLINE void stop_creeping(CallInfo *ci, StkId top_before) {
  if (l_unlikely(MS_STACK(ci->top) != top_before)) MS_STACK(ci->top) = ms_end_of_registers(ci);
}

// Returns the events that it has dealt with, or MS_ALL_FIRED if the loop may go straight on.
enum { MS_ALL_FIRED = -1 };

MS_INLINE int fire_shortcuts(ms_engine *engine, lua_State *L, CallInfo *ci, int64_t arming) {
  uint64_t epoch = engine->epoch;
  ms_event event;
  event.thread = L;
  event.frame = ci;
  if (l_unlikely(arming & MS_SLOT_CALL)) {
    if (!ms_offer_call_to_sole(engine, &event, MS_EVENT_CALL)) return 0;
    if (is_disturbed(engine, ci, epoch)) return MS_EVENT_CALL;
    if (!(arming & MS_SLOT_LINE)) return MS_ALL_FIRED;
  }
  event.type = MS_EVENT_LINE;
  ms_call_sole(engine, engine->sole_callback, &event);
  return is_disturbed(engine, ci, epoch) ? MS_EVENT_BRANCH | MS_EVENT_CALL | MS_EVENT_LINE
                                         : MS_ALL_FIRED;
}

// If `slot` is set, its edge is not counted, and has events left besides those in `fired`.
typedef struct ms_shortcut {
  ms_slot *slot;
  int fired;
} ms_shortcut;

// The count is taken back meanwhile: if a callback fails, there is no dispatch.
static __attribute__((noinline)) ms_shortcut take_shortcut(lua_State *L, CallInfo *ci,
                                                           const Instruction *pc, ms_slot *slot) {
  ms_engine *engine = &G(L)->ms;
  StkId top = MS_STACK(ci->top);
  int64_t word = slot->word -= MS_SLOT_UNIT;
  if (l_unlikely(!(word & (MS_SLOT_CALL | MS_SLOT_LINE)) || !may_fire(L)))
    return (ms_shortcut){slot, 0};
  MS_STACK(L->top) = top;
  const Instruction *saved_pc = ms_show_pc(ci, pc);
  int fired = fire_shortcuts(engine, L, ci, word);
  ci->u.l.savedpc = saved_pc;
  stop_creeping(ci, top);
  if (l_unlikely(fired != MS_ALL_FIRED)) return (ms_shortcut){slot, fired};
  slot->word += MS_SLOT_UNIT;
  return (ms_shortcut){NULL, 0};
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
  ms_announce_return(L, &event);
}
