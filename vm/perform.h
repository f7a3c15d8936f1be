// Runs one callback on the stage. This is in line, since it is most of what an event costs.
#ifndef MS_VM_PERFORM_H
#define MS_VM_PERFORM_H

#include "vm/hooks.h"

bool ms_call_lua_callback(lua_State *L, ms_callback *callback);

static inline ms_stage *ms_enter_stage(ms_engine *engine, ms_callback *callback, ms_event *event) {
  ms_stage *stage = engine->stage;
  stage->traced_handler = event->thread->errorJmp;
  stage->callback = callback;
  stage->event = event;
  stage->thread->nCcalls = stage->c_calls;
  engine->now = (ms_mode){.muted = true};
  callback->n_calls++;
  return stage;
}

static inline bool ms_perform(lua_State *L, ms_callback *callback, ms_event *event) {
  if (callback->function) return callback->function(L, event, callback->data);
  return ms_call_lua_callback(L, callback);
}

static inline void ms_leave_stage(ms_engine *engine) {
  lua_State *L = engine->stage->thread;
  MS_STACK(L->top) = MS_STACK(L->stack) + 1;
  L->hookmask = 0;
  engine->now = engine->wanted;
}

// This sets no error handler, which would cost as much as all the rest. See ms_fail_callback.
static inline __attribute__((always_inline)) bool ms_call_back(ms_callback *callback,
                                                               ms_event *event) {
  ms_engine *engine = &G(event->thread)->ms;
  bool silence = ms_perform(ms_enter_stage(engine, callback, event)->thread, callback, event);
  ms_leave_stage(engine);
  return silence;
}

#endif
