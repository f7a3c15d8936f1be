// The calls that cmake/LuaEdits.cmake puts into Lua's source.
#ifndef MS_VM_HOOKS_H
#define MS_VM_HOOKS_H

#include "vm/lua_private.h"

#include <stdlib.h>

#include "vm/observer.h"

// A bit of CallInfo.callstatus that Lua leaves free.
enum { MS_FRAME_HELD = 1 << 14 };

void ms_continue_after_yield(lua_State *L, CallInfo *ci);
void ms_continue_after_hook(lua_State *L, CallInfo *ci);

// Our fields are kept out of the collector's books, so that it runs when stock Lua's would.
#define MS_THREAD_FIELDS ((l_mem)sizeof(void *))
#define MS_STATE_FIELDS ((l_mem)sizeof(ms_engine) + MS_THREAD_FIELDS)
#define MS_PROTO_FIELDS ((l_mem)sizeof(ms_proto_fields))

static inline void ms_on_new_state(lua_State *L) {
  G(L)->totalbytes -= MS_STATE_FIELDS;
  G(L)->ms = (ms_engine){.newest_epoch = MS_EPOCH_NEVER};
  L->ms = NULL;
}

static inline void ms_on_open_state(lua_State *L) {
  G(L)->ms.state = ms_observe_new_state(&G(L)->ms);
  if (!G(L)->ms.state) luaD_throw(L, LUA_ERRMEM);
}

static inline void ms_on_free_state(lua_State *L) {
  G(L)->totalbytes += MS_STATE_FIELDS;
  if (L->ms) ms_observe_free_thread(L->ms);
  if (G(L)->ms.state) ms_observe_free_state(G(L)->ms.state);
}

static inline void ms_on_new_thread(lua_State *thread) {
  G(thread)->GCdebt -= MS_THREAD_FIELDS;
  thread->ms = NULL;
}

static inline void ms_on_free_thread(lua_State *thread) {
  G(thread)->GCdebt += MS_THREAD_FIELDS;
  if (thread->ms) ms_observe_free_thread(thread->ms);
}

// Lua has hooks of its own for three of those.
#undef luai_userstateopen
#undef luai_userstatethread
#undef luai_userstatefree
#define luai_userstateopen(L) ms_on_open_state(L)
#define luai_userstatethread(L, thread) ms_on_new_thread(thread)
#define luai_userstatefree(L, thread) ms_on_free_thread(thread)

static inline void ms_on_new_proto(lua_State *L, Proto *proto) {
  G(L)->GCdebt -= MS_PROTO_FIELDS;
  proto->ms = (ms_proto_fields){.epoch = MS_EPOCH_NEVER};
}

static inline void ms_on_free_proto(lua_State *L, Proto *proto) {
  G(L)->GCdebt += MS_PROTO_FIELDS;
  if (proto->ms.function)
    ms_observe_free_function(G(L)->ms.state, proto->ms.function, proto->ms.slots);
  free(proto->ms.slots);
}

static inline void ms_on_close(lua_State *L, StkId level) {
  if (l_unlikely(L->ms)) ms_observe_closed(L->ms, savestack(L, level));
}

static inline void ms_on_return(lua_State *L, CallInfo *ci, int n_results) {
  (void)n_results;
  if (l_unlikely(ci->callstatus & MS_FRAME_HELD)) ms_on_close(L, MS_STACK(ci->func));
}

static inline void ms_on_enter_coroutine(lua_State *L) {
  if (l_unlikely(L->ms)) ms_observe_enter_coroutine(L->ms);
}

static inline void ms_on_leave_coroutine(lua_State *L, int status) {
  if (l_unlikely(L->ms)) ms_observe_leave_coroutine(L->ms, status);
}

#endif
