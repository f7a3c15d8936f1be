// What a sampler needs of the engine: which Lua thread each OS thread is running, a way to ask for
// its attention, and its stack once it has given that.
//
// A state looks for such a request before every change to the shape of its stack: each call,
// return and change of coroutine. So the stack that it then shows is the one that was asked about.
#ifndef MS_VM_SAMPLING_H
#define MS_VM_SAMPLING_H

#include <lua.h>

#include "vm/engine.h"

// A Lua thread that an OS thread has entered, and what it had entered before.
typedef struct ms_entry {
  lua_State *thread; // NULL outside Lua.
  ms_engine *engine;
  const struct ms_entry *outer;
} ms_entry;

// The innermost entry. A signal handler may read `thread`, and another OS thread `engine`.
typedef struct ms_running {
  lua_State *_Atomic thread;
  ms_engine *_Atomic engine;
  const ms_entry *outer;
} ms_running;

extern _Thread_local ms_running ms_running_here
    __attribute__((visibility("hidden"), tls_model("initial-exec")));

// The USDT semaphores, which tracers raise with no notice. The observer defines them.
typedef union ms_semaphores {
  uint16_t each[4];
  uint64_t all;
} ms_semaphores;

extern volatile ms_semaphores ms_probe_semaphores __attribute__((visibility("hidden")));

// Any OS thread may ask, and so may a signal handler.
static inline void ms_engine_ask_attention(ms_engine *engine) {
  engine->calm = UINT64_MAX;
}

// The same, and also stops a loop that makes no calls. Only for the OS thread that is running L.
void ms_vm_interrupt(lua_State *L);

// Where a state has stopped to give its attention.
typedef struct ms_pause {
  lua_State *thread;
  bool has_new_frame; // The top frame has only just begun, and is left out of the stack.
  int pc;             // The top frame's instruction, or 0 to take its saved one.
} ms_pause;

typedef struct ms_stack_frame {
  enum { MS_LUA_FRAME, MS_C_FRAME, MS_COLLECTOR_FRAME, MS_OMITTED_FRAMES } kind;
  int line;
  const ms_proto *proto;
  lua_State *thread;
  ms_frame *frame;
} ms_stack_frame;

enum { MS_MAX_STACK = 512 };

// Lists the stack from its leaf, with each coroutine's on top of its resumer's. A stack that is
// too deep loses its middle.
size_t ms_vm_read_stack(const ms_pause *pause, ms_stack_frame frames[MS_MAX_STACK]);

// Calls `function` on L, at a pause with a new frame, where neither hooks nor the collector can
// run. Its errors are dropped.
void ms_vm_call_unseen(lua_State *L, lua_CFunction function);

#endif
