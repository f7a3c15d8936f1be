// Runs one callback on the stage. This is in line, since it is most of what an event costs.
#ifndef MS_VM_PERFORM_H
#define MS_VM_PERFORM_H

#include "vm/hooks.h"
#include "vm/slots.h"

#define MS_INLINE static inline __attribute__((always_inline))

MS_INLINE bool ms_call_lua_callback(lua_State *L, const ms_callback *callback) {
  StkId function = MS_STACK(L->top);
  CallInfo *ci = L->base_ci.next;
  const Instruction *code = callback->small_code;
  size_t frame_size = callback->small_frame;
  TValue callee = *ms_anchored(&callback->lua_function);
  TValue argument = *ms_anchored(&callback->lua_argument);
  *s2v(function) = callee;
  *s2v(function + 1) = argument;
  if (l_likely(code)) {
    ms_handoff handoff;
    handoff.pc = ci->u.l.savedpc = code; // Nothing can be due at its start.
    handoff.first_edge = 0;
    MS_STACK(L->top) = MS_STACK(ci->top) = (StkId)((char *)function + frame_size);
    L->ci = ci;
    MS_STACK(ci->func) = function;
    ci->nresults = LUA_MULTRET;
    ci->callstatus = CIST_FRESH;
    ms_plain_loop(L, ci, &handoff);
    if (l_unlikely(handoff.pc)) ms_run_loops(L, &handoff);
  } else {
    MS_STACK(L->top) = function + 2;
    luaD_call(L, function, LUA_MULTRET);
  }
  StkId result = MS_STACK(L->stack) + 1;
  return l_unlikely(result < MS_STACK(L->top)) && ttislightuserdata(s2v(result)) &&
         pvalue(s2v(result)) == callback->data;
}

// Here and on the way out, every load comes before the stores. Where speculative store bypass is
// off, as on many servers, a load waits for the address of each store before it.
MS_INLINE lua_State *ms_enter_stage(ms_engine *engine, ms_callback *callback, ms_event *event) {
  lua_State *stage = engine->stage_thread;
  l_uint32 c_calls = engine->stage_c_calls;
  event->handler = event->thread->errorJmp;
  event->callback = callback;
  callback->n_calls++;
  engine->event = event;
  engine->now = (ms_mode){.muted = true};
  if (l_unlikely(stage->nCcalls != c_calls)) stage->nCcalls = c_calls;
  return stage;
}

MS_INLINE bool ms_perform(lua_State *L, ms_callback *callback, ms_event *event) {
  if (callback->function) return callback->function(L, event, callback->data);
  return ms_call_lua_callback(L, callback);
}

MS_INLINE void ms_leave_stage(ms_engine *engine, lua_State *stage) {
  engine->now = engine->wanted;
  MS_STACK(stage->top) = MS_STACK(stage->stack) + 1;
  stage->hookmask = 0;
}

// This sets no error handler, which would cost as much as all the rest. See ms_fail_callback.
MS_INLINE bool ms_call_back(ms_engine *engine, ms_callback *callback, ms_event *event) {
  if (callback->is_direct) return callback->function(NULL, event, callback->data);
  lua_State *stage = ms_enter_stage(engine, callback, event);
  bool silence = ms_perform(stage, callback, event);
  ms_leave_stage(engine, stage);
  return silence;
}

#endif
