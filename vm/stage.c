#include "vm/lua_private.h"

#include <string.h>
#include <utlist.h>

#include "vm/perform.h"
#include "vm/vm.h"

_Static_assert(sizeof(TValue) <= sizeof(((ms_anchor *)NULL)->value), "an anchor holds a value");

void ms_vm_set_anchor(lua_State *L, int index, ms_anchor *anchor) {
  lua_pushvalue(L, index);
  memcpy(anchor->value, s2v(MS_STACK(L->top) - 1), sizeof(TValue));
  lua_pop(L, 1);
}

void ms_vm_renew_finalizer(lua_State *L, const ms_anchor *userdata) {
  const TValue *value = ms_anchored(userdata);
  luaC_checkfinalizer(L, gcvalue(value), uvalue(value)->metatable);
}

void ms_vm_set_code_anchor(lua_State *L, int index, ms_anchor *anchor) {
  TValue code;
  setgcovalue(L, &code, obj2gco(ms_vm_proto_at(L, index)));
  memcpy(anchor->value, &code, sizeof code);
}

void ms_vm_set_lua_callback(lua_State *L, ms_callback *callback) {
  ms_vm_set_anchor(L, -2, &callback->lua_function);
  ms_vm_set_anchor(L, -1, &callback->lua_argument);
  const Proto *code = ms_vm_proto_at(L, -2);
  // Lua never shrinks a stack below LUA_MINSTACK.
  bool is_small =
      code && !code->is_vararg && code->numparams <= 1 && code->maxstacksize < LUA_MINSTACK - 1;
  callback->kind = is_small ? MS_CALLBACK_SMALL_LUA : MS_CALLBACK_ANY_LUA;
  if (!is_small) return;
  callback->small_code = code->code;
  callback->small_frame = (1U + code->maxstacksize) * sizeof(StackValue);
}

static ms_stage *new_stage(lua_State *L, ms_stage *outer) {
  lua_State *thread = lua_newthread(L);
  // Lua keeps a thread's first frame for good. If there is no memory for it, the error is L's.
  CallInfo *frame = thread->base_ci.next = luaM_new(L, CallInfo);
  *frame = (CallInfo){.previous = &thread->base_ci};
  thread->nci++;
  ms_stage *stage = calloc(1, sizeof *stage);
  if (!stage) luaM_error(L);
  lua_sethook(thread, NULL, 0, 0);
  stage->thread = thread;
  stage->c_calls = nyci;
  stage->outer = outer;
  ms_vm_set_anchor(L, -1, &stage->anchor);
  DL_APPEND(G(L)->ms.anchors, &stage->anchor);
  lua_pop(L, 1);
  return stage;
}

static void move_to(ms_engine *engine, ms_stage *stage) {
  engine->stage = stage;
  engine->stage_thread = stage->thread;
  engine->stage_c_calls = stage->c_calls;
  engine->event = stage->event;
}

void ms_vm_prepare_stage(lua_State *L) {
  if (G(L)->ms.stage) return;
  ms_stage *stage = new_stage(L, NULL);
  // Making its thread may have run a finalizer that came here too.
  stage->inner = G(L)->ms.stage;
  if (stage->inner) stage->inner->outer = stage;
  move_to(&G(L)->ms, stage);
}

void ms_vm_free_stages(ms_engine *engine) {
  ms_stage *stage = engine->stage;
  while (stage && stage->outer) stage = stage->outer;
  for (ms_stage *inner; stage; stage = inner) {
    inner = stage->inner;
    free(stage);
  }
}

// A callback that makes room on the traced thread raises its frame's top, as a hook would.
static void restore_frame_top(lua_State *L, ptrdiff_t top) {
  if (isLua(L->ci)) MS_STACK(L->ci->top) = restorestack(L, top);
}

bool ms_vm_call_back(ms_callback *callback, ms_event *event) {
  lua_State *L = event->thread;
  ptrdiff_t frame_top = savestack(L, MS_STACK(L->ci->top));
  bool silence = ms_call_back(ms_engine_of_event(event), callback, callback->kind, event);
  restore_frame_top(L, frame_top);
  return silence;
}

static int unwind_stage(lua_State *thread, int status) {
  thread->allowhook = true; // The error may have come from a hook.
  return luaE_resetthread(thread, status);
}

static void move_error(lua_State *from, lua_State *to) {
  setobjs2s(to, MS_STACK(to->top), MS_STACK(from->top) - 1);
  MS_STACK(from->top)--;
  MS_STACK(to->top)++;
}

// Returns the innermost entry of `sought`, or else the one that the callback runs in. Those within
// that are of the callback's own coroutines.
static ms_entry find_entry(const lua_State *sought, const ms_stage *stage, const ms_event *event) {
  ms_entry entry = ms_innermost_entry();
  while (entry.outer && entry.thread != sought && entry.thread != event->thread &&
         entry.thread != stage->thread)
    entry = *entry.outer;
  return entry;
}

// Whether the thread's error handler was set before the callback began.
static bool would_jump_past(const lua_State *L, const ms_stage *stage, const ms_event *event) {
  if (L == event->thread) return L->errorJmp == event->handler;
  return L != stage->thread && L->errorJmp && find_entry(L, stage, event).thread != L;
}

void ms_fail_callback(lua_State *L, int status) {
  const ms_stage *stage = ms_running_stage(&G(L)->ms);
  const ms_event *event = ms_event_on(&G(L)->ms, stage);
  lua_State *traced = event->thread;
  if (would_jump_past(L, stage, event)) {
    if (status != LUA_ERRMEM) move_error(L, stage->thread);
    luaD_throw(stage->thread, status);
  }
  if (L != stage->thread || L->errorJmp) return;
  ms_entry entry = find_entry(L, stage, event); // Unwinding may free the threads within this.
  ms_set_running(entry.thread, entry.engine, entry.outer);
  status = unwind_stage(L, status);
  move_error(L, traced);
  ms_leave_stage(&G(L)->ms);
  if (status == LUA_ERRMEM) luaM_error(traced);
  luaG_errormsg(traced);
}

static void perform_protected(lua_State *L, void *silence) {
  ms_event *event = G(L)->ms.event;
  *(bool *)silence = ms_perform(L, event->callback, event->callback->kind, event);
}

bool ms_vm_call_back_safely(ms_callback *callback, ms_event *event) {
  ms_engine *engine = ms_engine_of_event(event);
  ptrdiff_t frame_top = savestack(event->thread, MS_STACK(event->thread->ci->top));
  lua_State *thread = ms_enter_stage(engine, callback, event);
  bool silence = false;
  int status = luaD_rawrunprotected(thread, perform_protected, &silence);
  if (status != LUA_OK) {
    unwind_stage(thread, status);
    luaE_warnerror(thread, "tracepoint callback");
  }
  ms_leave_stage(engine);
  restore_frame_top(event->thread, frame_top);
  return silence;
}

ms_event *ms_vm_current_event(const ms_engine *engine) {
  const ms_stage *stage = ms_running_stage(engine);
  return stage ? ms_event_on(engine, stage) : NULL;
}

void ms_vm_unmute(lua_State *L) {
  ms_engine *engine = &G(L)->ms;
  ms_stage *stage = engine->stage;
  if (!stage->inner) stage->inner = new_stage(L, stage);
  stage->event = engine->event;
  stage->was_finalizing = engine->now.finalizing;
  // Endless re-entry must overflow Lua's limit, not C's.
  stage->inner->c_calls = getCcalls(L) + nyci;
  move_to(engine, stage->inner);
  engine->now = engine->wanted;
}

void ms_vm_mute_again(ms_engine *engine) {
  move_to(engine, engine->stage->outer);
  engine->now = ms_muted_mode(engine, engine->stage->was_finalizing);
}
