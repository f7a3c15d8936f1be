// Reads an event's frame and values, on demand.
#include "vm/lua_private.h"

#include <lauxlib.h>

#include "vm/event.h"
#include "vm/hooks.h"

static const TValue *first_value(const ms_event *event) {
  return s2v(restorestack(event->values.holder, event->values.position));
}

static const TValue *function_of(const ms_event *event) {
  if (event->type & (MS_EVENT_LOAD | MS_EVENT_COROUTINE_BEGIN)) return first_value(event);
  return event->frame ? s2v(MS_STACK(event->frame->func)) : &G(event->thread)->nilvalue;
}

static void push(lua_State *L, const TValue *value) {
  setobj2s(L, MS_STACK(L->top), value);
  MS_STACK(L->top)++;
}

const Proto *ms_vm_event_proto(const ms_event *event) {
  const TValue *function = function_of(event);
  return ttisLclosure(function) ? clLvalue(function)->p : NULL;
}

uintptr_t ms_vm_event_c_function(const ms_event *event) {
  const TValue *function = function_of(event);
  if (ttislcf(function)) return (uintptr_t)fvalue(function);
  return ttisCclosure(function) ? (uintptr_t)clCvalue(function)->f : 0;
}

int ms_vm_event_pc(const ms_event *event) {
  if (event->type == MS_EVENT_BRANCH) return event->test_pc;
  CallInfo *ci = event->frame;
  return ci && isLua(ci) ? (int)(ci->u.l.savedpc - ci_func(ci)->p->code) : 0;
}

int ms_vm_event_line(const ms_event *event) {
  const Proto *proto = ms_vm_event_proto(event);
  if (!proto) return 0;
  bool is_start = event->type & (MS_EVENT_CALL | MS_EVENT_COROUTINE_BEGIN | MS_EVENT_LOAD);
  int pc = ms_vm_event_pc(event);
  if (is_start || pc == 0) return proto->linedefined;
  return proto->lineinfo ? luaG_getfuncline(proto, pc - 1) : 0;
}

void ms_vm_push_event_thread(lua_State *L, const ms_event *event) {
  TValue thread;
  setthvalue(L, &thread, event->thread);
  push(L, &thread);
}

void ms_vm_push_event_function(lua_State *L, const ms_event *event) {
  push(L, function_of(event));
}

void ms_vm_push_event_source(lua_State *L, const ms_event *event) {
  const Proto *proto = ms_vm_event_proto(event);
  if (proto && proto->source) {
    setsvalue2s(L, MS_STACK(L->top), proto->source);
    MS_STACK(L->top)++;
  } else {
    lua_pushstring(L, proto ? "=?" : ms_vm_event_c_function(event) ? "=[C]" : NULL);
  }
}

// Lua makes the values of these two kinds of error only after it has unwound the stack.
void ms_vm_push_event_error(lua_State *L, const ms_event *event) {
  if (event->status == LUA_ERRMEM) {
    lua_pushstring(L, getstr(G(L)->memerrmsg));
  } else if (event->status == LUA_ERRERR) {
    lua_pushliteral(L, "error in error handling");
  } else {
    push(L, first_value(event));
  }
}

static int push_values(lua_State *L, lua_State *holder, ptrdiff_t position, int count) {
  luaL_checkstack(L, count, "too many values");
  for (int index = 0; index < count; index++) push(L, s2v(restorestack(holder, position) + index));
  return count;
}

int ms_vm_push_event_arguments(lua_State *L, const ms_event *event) {
  lua_State *thread = event->thread;
  CallInfo *ci = event->frame;
  StkId first = MS_STACK(ci->func) + 1;
  if (!isLua(ci))
    return push_values(L, thread, savestack(thread, first), (int)(MS_STACK(thread->top) - first));
  const Proto *proto = ci_func(ci)->p;
  int n_extra = proto->is_vararg ? ci->u.l.nextraargs : 0;
  ptrdiff_t extra = savestack(thread, first - 1 - n_extra);
  int n_fixed = push_values(L, thread, savestack(thread, first), proto->numparams);
  return n_fixed + push_values(L, thread, extra, n_extra);
}

int ms_vm_push_event_results(lua_State *L, const ms_event *event) {
  return push_values(L, event->values.holder, event->values.position, event->values.count);
}

const char *ms_vm_push_event_local(lua_State *L, const ms_event *event, int n) {
  int pc = ms_vm_event_pc(event);
  if (pc == 0) return NULL;
  const char *name = luaF_getlocalname(ci_func(event->frame)->p, n, pc - 1);
  if (name) push(L, s2v(MS_STACK(event->frame->func) + n));
  return name;
}

int ms_vm_event_level(const ms_event *event) {
  int level = 0;
  for (CallInfo *ci = event->thread->ci; event->frame && ci != event->frame; ci = ci->previous)
    level++;
  return level;
}

ptrdiff_t ms_vm_frame_position(lua_State *L, const CallInfo *frame) {
  return savestack(L, MS_STACK(frame->func));
}

void ms_vm_watch_frame(CallInfo *frame, bool watched) {
  frame->callstatus &= ~MS_FRAME_WATCHED;
  if (watched) frame->callstatus |= MS_FRAME_WATCHED;
}
