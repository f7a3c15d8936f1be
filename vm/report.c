#include "vm/report.h"

#include "vm/sole.h"
#include "vm/vm.h"

static uintptr_t place_of(const ms_event *event) {
  switch (event->type) {
  case MS_EVENT_C_CALL: return ms_vm_event_c_function(event);
  case MS_EVENT_COROUTINE_BEGIN: return (uintptr_t)ms_vm_event_proto(event);
  case MS_EVENT_COROUTINE_END: return 1; // It has no function.
  default: return ms_place_in(event->frame, event->type);
  }
}

static void announce(ms_event *event) {
  ms_engine *engine = ms_engine_of_event(event);
  uintptr_t place = place_of(event);
  if (place != 0 && ms_is_ignored(&engine->ignored, place)) return;
  if (!ms_observe_event(engine->state, event) && place != 0) ms_ignore(&engine->ignored, place);
}

// The program's hook functions also run with `allowhook` off, but their errors reach the program.
static bool in_finalizer(const lua_State *L) {
  return !L->allowhook && G(L)->gcstp & GCSTPGC;
}

void ms_report_c_call(lua_State *L) {
  ms_event event;
  event.type = MS_EVENT_C_CALL;
  event.thread = L;
  event.frame = L->ci;
  if (!L->allowhook) return;
  if (!G(L)->ms.sole_hears_c_calls || !ms_offer_call_to_sole(&G(L)->ms, &event, MS_EVENT_C_CALL))
    announce(&event);
}

MS_INLINE void end_frame(ms_event_type type, lua_State *L, CallInfo *ci, ms_reason reason,
                         StkId results, int n_results) {
  ms_event event;
  ms_describe_return(&event, type, L, ci, reason, results, n_results);
  if (reason == MS_REASON_RETURN || reason == MS_REASON_TAIL) {
    ms_announce_return(L, &event);
  } else {
    ms_observe_return(L->ms.record, &event);
  }
}

void ms_report_c_return(lua_State *L, CallInfo *ci, int n_results) {
  end_frame(MS_EVENT_C_RETURN, L, ci, MS_REASON_RETURN, MS_STACK(L->top) - n_results, n_results);
}

void ms_report_return(lua_State *L, CallInfo *ci, int n_results) {
  StkId results = MS_STACK(L->top) - n_results;
  // A vararg function has already moved its frame back down, away from its variables.
  const Proto *proto = ci_func(ci)->p;
  int shift = proto->is_vararg ? ci->u.l.nextraargs + proto->numparams + 1 : 0;
  MS_STACK(ci->func) += shift;
  ptrdiff_t top = ms_cover_registers(L, ci);
  end_frame(MS_EVENT_RETURN, L, ci, MS_REASON_RETURN, results, n_results);
  MS_STACK(L->top) = restorestack(L, top);
  MS_STACK(ci->func) -= shift;
}

StkId ms_report_tail_call(lua_State *L, CallInfo *ci, StkId callee) {
  ptrdiff_t position = savestack(L, callee);
  end_frame(MS_EVENT_RETURN, L, ci, MS_REASON_TAIL, callee, 0);
  return restorestack(L, position);
}

void ms_report_lost_frames(lua_State *L, CallInfo *survivor, ms_reason reason) {
  for (CallInfo *ci = L->ci; ci != survivor && ci != &L->base_ci; ci = ci->previous)
    if (ci->callstatus & MS_FRAME_WATCHED)
      end_frame(isLua(ci) ? MS_EVENT_RETURN : MS_EVENT_C_RETURN, L, ci, reason, MS_STACK(L->top),
                0);
}

static int placeholder(lua_State *L) {
  (void)L;
  return 0;
}

// A coroutine with no frames passes for a suspended one, which a callback could resume or close.
static void announce_as_running(ms_event *event, bool may_raise) {
  lua_State *L = event->thread;
  if (L->ci != &L->base_ci) {
    announce(event);
    return;
  }
  if (!L->ci->next && !may_raise) return;
  CallInfo *ci = L->ci = L->ci->next ? L->ci->next : MS_EXTEND_CI(L);
  MS_STACK(ci->func) = MS_STACK(L->top)++;
  setfvalue(s2v(MS_STACK(ci->func)), placeholder);
  MS_STACK(ci->top) = MS_STACK(L->top);
  ci->nresults = 0;
  ci->callstatus = CIST_C;
  announce(event);
  MS_STACK(L->top)--;
  L->ci = &L->base_ci;
}

static void announce_error(ms_event_type type, lua_State *L, lua_State *holder, int status) {
  ms_event event = {.type = type, .thread = L, .frame = ms_nearest_lua_frame(L), .status = status};
  ms_set_event_values(&event, holder, MS_STACK(holder->top) - 1, 1);
  if (!in_finalizer(L)) announce_as_running(&event, false);
}

void ms_report_error(lua_State *L, int status) {
  announce_error(MS_EVENT_ERROR, L, L, status);
}

void ms_report_catch(lua_State *L, lua_State *holder, int status) {
  announce_error(MS_EVENT_CATCH, L, holder, status);
}

StkId ms_report_coroutine(lua_State *L, ms_event_type type, StkId first_argument) {
  ptrdiff_t position = savestack(L, first_argument);
  ms_event event;
  event.type = type;
  event.thread = L;
  event.frame = ms_nearest_lua_frame(L);
  ms_set_event_values(&event, L, first_argument - 1, 1);
  announce_as_running(&event, true);
  return restorestack(L, position);
}

static void announce_end(lua_State *L, ms_reason reason) {
  ms_event event = {.type = MS_EVENT_COROUTINE_END, .thread = L, .reason = reason};
  if (ms_is_watched(L, MS_WATCH_COROUTINES)) announce_as_running(&event, false);
}

void ms_report_coroutine_end(lua_State *L, lua_State *from, int status) {
  if (status != LUA_OK) ms_on_unwind(L, NULL, status);
  announce_end(L, status == LUA_OK ? MS_REASON_RETURN : MS_REASON_ERROR);
  // A coroutine that fails keeps its frames, for a traceback, but what they began is over.
  ms_on_close(L, restorestack(L, 1));
  if (status != LUA_OK) ms_on_catch(from ? from : L, L, status);
}

// Does not look into the first, whose object may have been collected.
static bool is_same_value(const TValue *a, const TValue *b) {
  if (rawtt(a) != rawtt(b)) return false;
  return iscollectable(a) ? val_(a).gc == val_(b).gc : luaV_rawequalobj(a, b);
}

int luaE_resetthread(lua_State *L, int status) {
  bool was_suspended = status == LUA_YIELD;
  if (L->ms.record) {
    L->status = LUA_OK; // So that no callback can resume it.
    ms_report_lost_frames(L, NULL, was_suspended ? MS_REASON_CLOSE : MS_REASON_ERROR);
  }
  TValue earlier_error = *(status > LUA_YIELD ? s2v(MS_STACK(L->top) - 1) : &G(L)->nilvalue);
  int result = ms_reset_thread(L, status);
  if (was_suspended) announce_end(L, MS_REASON_CLOSE);
  bool close_failed =
      result != LUA_OK &&
      (status <= LUA_YIELD || !is_same_value(&earlier_error, s2v(MS_STACK(L->top) - 1)));
  if (close_failed) ms_on_catch(L, L, result);
  return result;
}

static void announce_load(lua_State *L, void *unused) {
  (void)unused;
  ms_event event = {.type = MS_EVENT_LOAD, .thread = L};
  ms_set_event_values(&event, L, MS_STACK(L->top) - 1, 1);
  announce_as_running(&event, true);
}

int ms_vm_report_load(lua_State *L) {
  if (!ms_is_watched(L, MS_WATCH_LOADS) || !L->allowhook) return LUA_OK;
  return luaD_pcall(L, announce_load, NULL, savestack(L, MS_STACK(L->top) - 1), 0);
}
