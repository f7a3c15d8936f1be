// The counting loop's way to the sole callback. Part of lua_core.c.
#include "vm/slots.h"
#include "vm/sole.h"

MS_INLINE bool may_fire(const lua_State *L) {
  return L->allowhook > G(L)->ms.now.muted;
}

MS_INLINE bool is_disturbed(const ms_event *event, uint64_t epoch) {
  return l_unlikely((ms_engine_of_event(event)->epoch ^ epoch) | (uint64_t)event->frame->u.l.trap);
}

// The frame's top is three loads nearer than the end of its registers, and will do if it is put
// back whenever a callback has raised it.
MS_INLINE void stop_creeping(const lua_State *L, CallInfo *ci) {
  if (l_unlikely(MS_STACK(ci->top) != MS_STACK(L->top)))
    MS_STACK(ci->top) = ms_end_of_registers(ci);
}

// Returns the events that it has dealt with, or MS_ALL_FIRED if the loop may go straight on.
enum { MS_ALL_FIRED = -1 };

// What the sole callback is known to want. Each case has its own copy of the code.
typedef enum ms_wants { MS_WANTS_ANYTHING, MS_WANTS_LINES, MS_WANTS_LINES_IN_C } ms_wants;

MS_INLINE int fire_shortcuts(ms_event *event, const ms_slot *slot, ms_wants wants) {
  uint64_t epoch = ms_engine_of_event(event)->epoch;
  if (wants == MS_WANTS_ANYTHING && slot->word & MS_SLOT_CALL) {
    if (!ms_offer_call_to_sole(ms_engine_of_event(event), event, MS_EVENT_CALL)) return 0;
    if (is_disturbed(event, epoch)) return MS_EVENT_CALL;
    if (!(slot->word & MS_SLOT_LINE)) return MS_ALL_FIRED;
  }
  ms_engine *engine = ms_engine_of_event(event);
  ms_callback *sole = engine->sole_callback;
  event->type = MS_EVENT_LINE;
  ms_call_sole(engine, sole, wants == MS_WANTS_LINES_IN_C ? MS_CALLBACK_C : sole->kind, event);
  return is_disturbed(event, epoch) ? MS_EVENT_BRANCH | MS_EVENT_CALL | MS_EVENT_LINE
                                    : MS_ALL_FIRED;
}

// `pc` has passed the instruction. The count is taken back meanwhile: if a callback fails, there is
// no dispatch.
MS_INLINE ms_shortcut take_shortcut(lua_State *L, CallInfo *ci, const Instruction *pc,
                                    ms_slot *slot, ms_wants wants) {
  int64_t word = slot->word -= MS_SLOT_UNIT;
  if (l_unlikely(!(word & (MS_SLOT_CALL | MS_SLOT_LINE)) || !may_fire(L)))
    return (ms_shortcut){slot, 0};
  MS_STACK(L->top) = MS_STACK(ci->top);
  const Instruction *saved_pc = ms_show_pc(ci, pc - 1);
  ms_event event;
  event.thread = L;
  event.frame = ci;
  int fired = fire_shortcuts(&event, slot, wants);
  event.frame->u.l.savedpc = saved_pc;
  stop_creeping(event.thread, event.frame);
  if (l_unlikely(fired != MS_ALL_FIRED)) return (ms_shortcut){slot, fired};
  slot->word += MS_SLOT_UNIT;
  return (ms_shortcut){NULL, 0};
}

#define MS_SHORTCUT(name, wants)                                                              \
  static ms_shortcut name(lua_State *L, CallInfo *ci, const Instruction *pc, ms_slot *slot) { \
    return take_shortcut(L, ci, pc, slot, wants);                                             \
  }
MS_SHORTCUT(shortcut_to_anything, MS_WANTS_ANYTHING)
MS_SHORTCUT(shortcut_to_lines, MS_WANTS_LINES)
MS_SHORTCUT(shortcut_to_lines_in_c, MS_WANTS_LINES_IN_C)

void ms_vm_set_sole(ms_engine *engine, ms_callback *sole, bool hears_c_calls) {
  engine->sole_callback = sole;
  engine->sole_hears_c_calls = hears_c_calls;
  if (!sole || sole->events & (MS_EVENT_CALL | MS_EVENT_RETURN)) {
    engine->take_shortcut = shortcut_to_anything;
  } else {
    engine->take_shortcut =
        sole->kind == MS_CALLBACK_C ? shortcut_to_lines_in_c : shortcut_to_lines;
  }
}

// RETURN0 and RETURN1 bypass luaD_poscall, which reports every other return.
static __attribute__((noinline)) void report_short_return(lua_State *L, CallInfo *ci,
                                                          Instruction i) {
  ms_give_attention(L, false);
  if (!(ci->callstatus & MS_FRAME_WATCHED)) return;
  MS_STACK(L->top) = ms_end_of_registers(ci);
  ms_event event;
  ms_describe_return(&event, MS_EVENT_RETURN, L, ci, MS_REASON_RETURN,
                     MS_STACK(ci->func) + 1 + GETARG_A(i), GET_OPCODE(i) == OP_RETURN1);
  ms_announce_return(L, &event);
}
