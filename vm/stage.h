// Callbacks run on a stage: a Lua thread of their own. So they cannot disturb the traced thread's
// stack or hooks, and have room to run when that stack has overflowed.
#ifndef MS_VM_STAGE_H
#define MS_VM_STAGE_H

#include "vm/event.h"

typedef enum ms_callback_kind {
  MS_CALLBACK_C,
  MS_CALLBACK_DIRECT,    // In C, and it uses no Lua stack, raises no error and is never silenced.
  MS_CALLBACK_SMALL_LUA, // It takes one value at most, and its frame fits any stack.
  MS_CALLBACK_ANY_LUA,
} ms_callback_kind;

typedef struct ms_callback {
  unsigned events;
  ms_callback_kind kind;
  uint64_t id;
  uint64_t n_calls;
  ms_anchor owner; // A value that keeps this structure and the two below alive.
  // Returns whether to silence the callback. For the Lua kinds, `lua_function` is called with
  // `lua_argument`, and says so by returning the light userdata `data`.
  bool (*function)(lua_State *L, ms_event *event, void *data);
  void *data;
  ms_anchor lua_function, lua_argument;
  // A small one's code, and the bytes in its frame.
  const uint32_t *small_code;
  size_t small_frame;
} ms_callback;

// Takes a callback's Lua function and argument from the top of the stack, and leaves them there.
void ms_vm_set_lua_callback(lua_State *L, ms_callback *callback);

// Names the callback that the engine may call directly, or NULL. See vm/sole.h.
// This must come before any slot is armed.
void ms_vm_set_sole(ms_engine *engine, ms_callback *sole, bool hears_c_calls);

// Makes the first stage, if there is none. May raise a memory error.
void ms_vm_prepare_stage(lua_State *L);
void ms_vm_free_stages(ms_engine *engine);

// Runs a callback with events and counting muted, and returns what it did. An error in it is
// raised in the event's thread, or with the second form becomes a warning.
bool ms_vm_call_back(ms_callback *callback, ms_event *event);
bool ms_vm_call_back_safely(ms_callback *callback, ms_event *event);

// The event of the innermost running callback, or NULL.
ms_event *ms_vm_current_event(const ms_engine *engine);

// Inside a callback, lets events fire on a further stage until the second call.
// The first may raise a memory error.
void ms_vm_unmute(lua_State *L);
void ms_vm_mute_again(ms_engine *engine);

// Copies the value at a stack index into an anchor, which is not yet on the list.
void ms_vm_set_anchor(lua_State *L, int index, ms_anchor *anchor);

// The same for the code of the Lua function there, without its upvalues.
void ms_vm_set_code_anchor(lua_State *L, int index, ms_anchor *anchor);

// Has a userdata that was finalized be finalized again, when it is next unreachable.
void ms_vm_renew_finalizer(lua_State *L, const ms_anchor *userdata);

#endif
