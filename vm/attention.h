// The hooks that serve vm/sampling.h.
#ifndef MS_VM_ATTENTION_H
#define MS_VM_ATTENTION_H

#include "vm/lua_private.h"

#include <stdatomic.h>

#include "vm/observer.h"

#define MS_RELAXED(variable) atomic_load_explicit(&(variable), memory_order_relaxed)

#ifdef MS_WITHOUT_PROBES
#define MS_SEMAPHORES 0
#else
#define MS_SEMAPHORES ms_probe_semaphores.all
#endif

// One comparison finds both a request and a tracer that has come or gone.
static inline bool ms_attention_is_due(const lua_State *L) {
  return l_unlikely(MS_RELAXED(G(L)->ms.calm) != MS_SEMAPHORES);
}

void ms_pause_here(lua_State *L, bool has_new_frame);

static inline void ms_give_attention(lua_State *L, bool has_new_frame) {
  if (ms_attention_is_due(L)) ms_pause_here(L, has_new_frame);
}

static inline void ms_set_running(lua_State *L, ms_engine *engine, const ms_entry *outer) {
  ms_running_here.outer = outer;
  atomic_store_explicit(&ms_running_here.thread, L, memory_order_release);
  if (l_likely(engine == MS_RELAXED(ms_running_here.engine))) return;
  atomic_store_explicit(&ms_running_here.engine, engine, memory_order_release);
  if (engine) ms_observe_entry(engine);
}

static inline ms_entry ms_innermost_entry(void) {
  return (ms_entry){MS_RELAXED(ms_running_here.thread), MS_RELAXED(ms_running_here.engine),
                    ms_running_here.outer};
}

// Entries are copied, and followed only for samples, labels and a callback's own coroutines, so a
// host that swaps C stacks under Lua is safe until it profiles.
static inline void ms_on_enter(lua_State *L, ms_entry *before) {
  *before = ms_innermost_entry();
  if (before->thread == L) return;
  if (before->engine == &G(L)->ms && ms_attention_is_due(L)) ms_pause_here(before->thread, false);
  ms_set_running(L, &G(L)->ms, before);
}

// After an error or a yield, the frames are still there to be sampled, but any entries that the
// jump has passed are gone.
static inline void ms_on_leave(lua_State *L, const ms_entry *before) {
  if (ms_attention_is_due(L)) {
    ms_set_running(L, &G(L)->ms, before->thread == L ? before->outer : before);
    ms_pause_here(L, false);
  }
  if (ms_running_here.outer != before->outer)
    ms_set_running(before->thread, before->engine, before->outer);
}

// A panic function may jump out past every entry.
static inline void ms_on_panic(void) {
  ms_set_running(NULL, NULL, NULL);
}

// For lua_call, by which a host may enter Lua with no protection.
static inline void ms_call_from_c(lua_State *L, StkId function, int n_results) {
  if (l_likely(MS_RELAXED(ms_running_here.thread) == L)) {
    luaD_callnoyield(L, function, n_results);
    return;
  }
  ms_entry before;
  ms_on_enter(L, &before);
  luaD_callnoyield(L, function, n_results);
  ms_on_leave(L, &before);
}

static inline void ms_on_allocation(lua_State *L, ptrdiff_t growth, bool is_object) {
  if (growth > 0 && l_unlikely((G(L)->ms.bytes_to_sample -= growth) < 0))
    ms_observe_allocation(L, (size_t)growth, is_object);
}

#endif
