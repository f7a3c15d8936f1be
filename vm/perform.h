// Runs one callback on the stage. This is in line, since it is most of what an event costs.
//
// Most of that cost is stores, saved registers included. So what is needed after a callback is
// found again from its event, and a place that seldom changes is read before it is written.
#ifndef MS_VM_PERFORM_H
#define MS_VM_PERFORM_H

#include "vm/hooks.h"
#include "vm/slots.h"

#define MS_INLINE static inline __attribute__((always_inline))
#define MS_ENSURE(place, value) (void)(l_unlikely((place) != (value)) && ((place) = (value), true))

MS_INLINE ms_engine *ms_engine_of_event(const ms_event *event) {
  return &G(event->thread)->ms;
}

MS_INLINE bool ms_asks_for_silence(const lua_State *stage, const ms_callback *callback) {
  StkId result = MS_STACK(stage->stack) + 1;
  return l_unlikely(result < MS_STACK(stage->top)) && ttislightuserdata(s2v(result)) &&
         pvalue(s2v(result)) == callback->data;
}

MS_INLINE StkId ms_push_lua_callback(lua_State *L, const ms_callback *callback) {
  StkId function = MS_STACK(L->top);
  TValue callee = *ms_anchored(&callback->lua_function);
  TValue argument = *ms_anchored(&callback->lua_argument);
  *s2v(function) = callee;
  *s2v(function + 1) = argument;
  return function;
}

MS_INLINE void ms_call_small_callback(lua_State *L, const ms_callback *callback,
                                      const ms_event *event) {
  CallInfo *ci = L->base_ci.next;
  const Instruction *code = callback->small_code;
  size_t frame_size = callback->small_frame;
  StkId function = ms_push_lua_callback(L, callback);
  ci->u.l.savedpc = code;
  MS_STACK(L->top) = MS_STACK(ci->top) = (StkId)((char *)function + frame_size);
  L->ci = ci;
  MS_STACK(ci->func) = function;
  ci->nresults = LUA_MULTRET;
  ci->callstatus = CIST_FRESH;
  ms_handoff handoff = ms_plain_loop(L, ci, code);
  if (l_unlikely(handoff.pc)) ms_run_loops(ms_engine_of_event(event)->stage_thread, handoff);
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
  MS_ENSURE(stage->nCcalls, c_calls);
  return stage;
}

// `kind` is the callback's, which a caller may know as a constant.
MS_INLINE bool ms_perform(lua_State *L, ms_callback *callback, ms_callback_kind kind,
                          ms_event *event) {
  if (l_likely(kind == MS_CALLBACK_SMALL_LUA)) {
    ms_call_small_callback(L, callback, event);
  } else if (kind == MS_CALLBACK_ANY_LUA) {
    StkId function = ms_push_lua_callback(L, callback);
    MS_STACK(L->top) += 2;
    luaD_call(L, function, LUA_MULTRET);
  } else {
    return callback->function(L, event, callback->data);
  }
  return ms_asks_for_silence(ms_engine_of_event(event)->stage_thread, event->callback);
}

MS_INLINE void ms_leave_stage(ms_engine *engine) {
  lua_State *stage = engine->stage_thread;
  MS_ENSURE(MS_STACK(stage->top), MS_STACK(stage->stack) + 1);
  MS_ENSURE(stage->hookmask, 0);
  engine->now = engine->wanted;
}

// This sets no error handler, which would cost as much as all the rest. See ms_fail_callback.
MS_INLINE bool ms_call_on_stage(ms_engine *engine, ms_callback *callback, ms_callback_kind kind,
                                ms_event *event) {
  bool silence = ms_perform(ms_enter_stage(engine, callback, event), callback, kind, event);
  ms_leave_stage(ms_engine_of_event(event));
  return silence;
}

MS_INLINE bool ms_call_back(ms_engine *engine, ms_callback *callback, ms_callback_kind kind,
                            ms_event *event) {
  if (l_likely(kind == MS_CALLBACK_SMALL_LUA))
    return ms_call_on_stage(engine, callback, MS_CALLBACK_SMALL_LUA, event);
  if (kind != MS_CALLBACK_DIRECT) return ms_call_on_stage(engine, callback, kind, event);
  callback->function(NULL, event, callback->data);
  return false;
}

#endif
