// What the instruments keep for a Lua thread. Most threads have no such record.
#ifndef MS_INSTRUMENT_THREAD_H
#define MS_INSTRUMENT_THREAD_H

#include "instrument/state.h"

// Something that lasts while one C function runs. The engine ends it however that function ends,
// with no help from a protected call or a metamethod, which could fail or be seen.
typedef struct ms_scope {
  struct ms_scope *outer;
  const struct ms_scope_type *type;
  ptrdiff_t position; // The function's, on its thread's stack.
} ms_scope;

typedef struct ms_scope_type {
  void (*set_running)(ms_state *state, ms_scope *scope, bool running); // May be NULL.
  void (*destroy)(ms_state *state, ms_scope *scope);
} ms_scope_type;

typedef struct ms_thread {
  ms_thread_head head; // First, for the engine.
  ms_state *state;
  uint64_t id; // From 1, and never used again.
  struct ms_label *labels;
} ms_thread;

// Makes the record if there is none. Returns NULL if memory ran out.
ms_thread *ms_thread_of(lua_State *L);

// Ties a scope to the running function. Returns false if memory ran out.
bool ms_scope_open(lua_State *L, ms_scope *scope, const ms_scope_type *type);

// Unties and returns the running function's innermost scope, or returns NULL if it has none of
// this type. The caller must destroy it.
ms_scope *ms_scope_take(lua_State *L, const ms_scope_type *type);

#endif
