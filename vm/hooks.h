// The calls that cmake/LuaEdits.cmake puts into Lua's source. Each tests in line whether anyone
// cares, and leaves the rest to report.c.
#ifndef MS_VM_HOOKS_H
#define MS_VM_HOOKS_H

#include "vm/lua_private.h"

#include <stdlib.h>

#include "vm/attention.h"
#include "vm/report.h"
#include "vm/stage.h"

// Two bits of CallInfo.callstatus that Lua leaves free.
enum { MS_FRAME_HELD = 1 << 14, MS_FRAME_WATCHED = 1 << 15 };

typedef struct ms_stage {
  lua_State *thread;
  ms_event *event; // These two are its callback's, while that allows re-entry.
  bool was_finalizing;
  l_uint32 c_calls;
  struct ms_stage *outer, *inner; // Re-entry moves inward.
  ms_anchor anchor;
} ms_stage;

// The innermost stage with a callback on it, or NULL.
static inline ms_stage *ms_running_stage(const ms_engine *engine) {
  return engine->now.muted || !engine->stage ? engine->stage : engine->stage->outer;
}

static inline ms_event *ms_event_on(const ms_engine *engine, const ms_stage *running) {
  return running == engine->stage ? engine->event : running->event;
}

static inline bool ms_is_watched(const lua_State *L, unsigned what) {
  const ms_mode *mode = &G(L)->ms.now;
  return l_unlikely(mode->watched & what) && (mode->everywhere & what || L->ms.record);
}

void ms_continue_after_yield(lua_State *L, CallInfo *ci);
void ms_continue_after_hook(lua_State *L, CallInfo *ci);

#define ms_seed(random) (ms_observe_is_repeatable() ? 0x9e3779b9U : (random))

// ---- The lives of states, threads and functions

// Our fields are kept out of the collector's books, so that it runs when stock Lua's would.
#define MS_THREAD_FIELDS ((l_mem)sizeof(ms_thread_fields))
#define MS_STATE_FIELDS ((l_mem)sizeof(ms_engine) + MS_THREAD_FIELDS)
#define MS_PROTO_FIELDS ((l_mem)sizeof(ms_proto_fields))

static inline void ms_on_new_state(lua_State *L) {
  G(L)->totalbytes -= MS_STATE_FIELDS;
  G(L)->ms =
      (ms_engine){.epoch = MS_EPOCH_NEVER + 1, .bytes_to_sample = INT64_MAX, .highest_span = 1};
  L->ms = (ms_thread_fields){0};
}

static inline void ms_on_open_state(lua_State *L) {
  G(L)->ms.state = ms_observe_new_state(&G(L)->ms);
  if (!G(L)->ms.state) luaD_throw(L, LUA_ERRMEM);
  ms_observe_opened(L);
}

// os.exit closes a state from within, and never comes back to the threads that it has entered.
static inline void ms_on_close_state(lua_State *L) {
  if (MS_RELAXED(ms_running_here.engine) == &G(L)->ms) ms_set_running(NULL, NULL, NULL);
}

static inline void ms_on_last_finalizer(lua_State *L) {
  if (G(L)->ms.state) ms_observe_closing(G(L)->ms.state);
}

static inline void ms_forget_thread(lua_State *L) {
  if (L->ms.span) ms_observe_spans_abandoned(L);
  if (L->ms.record) ms_observe_free_thread(L->ms.record);
}

static inline void ms_on_free_state(lua_State *L) {
  G(L)->totalbytes += MS_STATE_FIELDS;
  ms_forget_thread(L);
  if (G(L)->ms.state) ms_observe_free_state(G(L)->ms.state);
  ms_vm_free_stages(&G(L)->ms);
}

static inline void ms_on_new_thread(lua_State *L, lua_State *thread) {
  G(thread)->GCdebt -= MS_THREAD_FIELDS;
  thread->ms = (ms_thread_fields){0};
  if (l_unlikely(L->ms.record)) ms_observe_new_thread(L->ms.record, thread);
}

static inline void ms_on_free_thread(lua_State *thread) {
  G(thread)->GCdebt += MS_THREAD_FIELDS;
  ms_forget_thread(thread);
}

// Lua has hooks of its own for three of those.
#undef luai_userstateopen
#undef luai_userstatethread
#undef luai_userstatefree
#define luai_userstateopen(L) ms_on_open_state(L)
#define luai_userstatethread(L, thread) ms_on_new_thread(L, thread)
#define luai_userstatefree(L, thread) ms_on_free_thread(thread)

static inline void ms_on_new_proto(lua_State *L, Proto *proto) {
  G(L)->GCdebt -= MS_PROTO_FIELDS;
  proto->ms = (ms_proto_fields){.epoch = MS_EPOCH_NEVER};
}

static inline void ms_on_free_proto(lua_State *L, Proto *proto) {
  G(L)->GCdebt += MS_PROTO_FIELDS;
  if (proto->ms.function)
    ms_observe_free_function(G(L)->ms.state, proto->ms.function, proto->ms.slots);
  ms_forget_ignored(&G(L)->ms.ignored);
  free(proto->ms.slots);
}

// ---- Calls and returns

static inline void ms_on_c_call(lua_State *L, lua_CFunction function) {
  ms_give_attention(L, true);
  if (ms_is_watched(L, MS_WATCH_C_CALLS) && !ms_is_ignored(&G(L)->ms.ignored, (uintptr_t)function))
    ms_report_c_call(L);
}

static inline void ms_on_close(lua_State *L, StkId level) {
  if (l_unlikely(L->ms.span) && savestack(L, level) <= G(L)->ms.highest_span)
    ms_observe_spans_closed(L, savestack(L, level));
  if (l_unlikely(ms_has_scope(L->ms.record))) ms_observe_closed(L->ms.record, savestack(L, level));
}

static inline void ms_on_return(lua_State *L, CallInfo *ci, int n_results) {
  ms_give_attention(L, false);
  if (l_likely(!(ci->callstatus & (MS_FRAME_HELD | MS_FRAME_WATCHED)))) return;
  if (ci->callstatus & MS_FRAME_HELD) ms_on_close(L, MS_STACK(ci->func));
  if (!(ci->callstatus & MS_FRAME_WATCHED)) return;
  if (isLua(ci)) {
    ms_report_return(L, ci, n_results);
  } else {
    ms_report_c_return(L, ci, n_results);
  }
}

// Returns where `callee` is afterwards.
static inline StkId ms_on_tail_call(lua_State *L, CallInfo *ci, StkId callee) {
  ms_give_attention(L, false);
  return l_unlikely(ci->callstatus & MS_FRAME_WATCHED) ? ms_report_tail_call(L, ci, callee)
                                                       : callee;
}

// ---- Errors

static inline void ms_on_raise(lua_State *L) {
  if (ms_is_watched(L, MS_WATCH_ERRORS)) ms_report_error(L, LUA_ERRRUN);
}

static inline void ms_on_division_by_zero(lua_State *L) {
  if (isLuacode(L->ci)) MS_STACK(L->top) = MS_STACK(L->ci->top);
}

// Does not return if the error is leaving a callback's stage.
void ms_fail_callback(lua_State *L, int status);

static inline void ms_on_throw(lua_State *L, int status) {
  if (l_unlikely(ms_running_stage(&G(L)->ms))) ms_fail_callback(L, status);
}

// An error is about to discard the frames above `survivor`.
static inline void ms_on_unwind(lua_State *L, CallInfo *survivor, int status) {
  // These two kinds are raised where no Lua code may run.
  if ((status == LUA_ERRMEM || status == LUA_ERRERR) && ms_is_watched(L, MS_WATCH_ERRORS))
    ms_report_error(L, status);
  if (L->ms.record) ms_report_lost_frames(L, survivor, MS_REASON_ERROR);
}

// The error is on top of `holder`'s stack. A syntax error is load's result, and was never raised.
static inline void ms_on_catch(lua_State *L, lua_State *holder, int status) {
  if (ms_is_watched(L, MS_WATCH_ERRORS) && status != LUA_ERRSYNTAX)
    ms_report_catch(L, holder, status);
}

// A span that opens within a protected call may have no variable yet when that fails, and nothing
// else would close it. The second takes what the first returned.
static inline uint32_t ms_on_pcall(lua_State *L) {
  return l_unlikely(L->ms.span) ? ms_observe_innermost_span(L) : 0;
}

static inline void ms_on_pcall_failed(lua_State *L, uint32_t span, int status) {
  if (l_unlikely(L->ms.span)) ms_observe_spans_failed(L, span);
  ms_on_catch(L, L, status);
}

// ---- Coroutines

static inline void ms_on_enter_coroutine(lua_State *L) {
  if (l_unlikely(ms_has_scope(L->ms.record))) ms_observe_enter_coroutine(L->ms.record);
}

// A callback can try to resume the traced thread, whose frame has no room for the refusal.
static inline void ms_on_refused_resume(lua_State *L) {
  if (MS_STACK(L->top) >= MS_STACK(L->ci->top)) MS_STACK(L->ci->top) = MS_STACK(L->top) + 1;
}

static inline bool ms_wants_switch(lua_State *L, ms_event_type type) {
  if (!ms_is_watched(L, MS_WATCH_COROUTINES)) return false;
  const CallInfo *ci = ms_nearest_lua_frame(L);
  return !ci || !ms_is_ignored(&G(L)->ms.ignored, ms_place_in(ci, type));
}

// These two return where the first argument is afterwards.
static inline StkId ms_on_begin(lua_State *L, StkId first_argument) {
  if (!ms_is_watched(L, MS_WATCH_COROUTINES)) return first_argument;
  return ms_report_coroutine(L, MS_EVENT_COROUTINE_BEGIN, first_argument);
}

static inline StkId ms_on_resume(lua_State *L, StkId first_argument) {
  if (!ms_wants_switch(L, MS_EVENT_RESUME)) return first_argument;
  return ms_report_coroutine(L, MS_EVENT_RESUME, first_argument);
}

static inline void ms_on_yield(lua_State *L) {
  if (ms_wants_switch(L, MS_EVENT_YIELD)) ms_report_coroutine(L, MS_EVENT_YIELD, MS_STACK(L->top));
}

static inline void ms_on_refused_yield(lua_State *L) {
  for (const ms_stage *stage = ms_running_stage(&G(L)->ms); stage; stage = stage->outer)
    if (L == stage->thread) luaG_runerror(L, "attempt to yield from a tracepoint callback");
}

static inline void ms_on_leave_coroutine(lua_State *L, lua_State *from, int status) {
  if (l_unlikely(status != LUA_YIELD) &&
      (L->ms.record || L->ms.span || G(L)->ms.now.watched & ~MS_WATCH_EDGES))
    ms_report_coroutine_end(L, from, status);
  if (l_unlikely(ms_has_scope(L->ms.record))) ms_observe_leave_coroutine(L->ms.record);
}

// Upstream's luaE_resetthread, which report.c wraps.
int ms_reset_thread(lua_State *L, int status);

// ---- The collector

static inline const TValue *ms_anchored(const ms_anchor *anchor) {
  const void *value = anchor->value;
  return value;
}

// For lgc.c, whose macros these are.
#define ms_on_mark_roots(g)                                                               \
  for (const ms_anchor *anchor = (g)->ms.anchors; anchor; anchor = anchor->next)          \
    markvalue(g, ms_anchored(anchor));                                                    \
  for (const ms_stage *stage = ms_running_stage(&(g)->ms); stage; stage = stage->outer) { \
    markvalue(g, ms_anchored(&ms_event_on(&(g)->ms, stage)->callback->owner));            \
    markobject(g, ms_event_on(&(g)->ms, stage)->thread);                                  \
  }

static inline void ms_on_collector(lua_State *L, ms_event_type type) {
  ms_give_attention(L, false);
  G(L)->ms.collecting_frame = type == MS_EVENT_GC_BEGIN ? L->ci : NULL;
  if (ms_is_watched(L, MS_WATCH_COLLECTOR))
    ms_observe_event(G(L)->ms.state, &(ms_event){.type = type, .thread = L});
}

// An emergency collection can come within any allocation, and switch a tracepoint: by a callback,
// or by freeing a coroutine that has a block open. The loop must then look up.
static inline void ms_on_full_collection_end(lua_State *L) {
  ms_on_collector(L, MS_EVENT_GC_END);
  if (isLua(L->ci)) L->ci->u.l.trap = 1;
}

// The program's finalizers count even when a callback's allocation sets them off.
static inline void ms_on_finalizer(lua_State *L, bool starting) {
  ms_engine *engine = &G(L)->ms;
  if (l_unlikely(engine->stage && engine->stage->outer))
    ms_observe_finalizer_in_reentry(engine->state, starting);
  if (l_unlikely(engine->now.muted)) engine->now = ms_muted_mode(engine, starting);
}

#endif
