// Something that happened in a Lua thread, and what can be asked about it.
#ifndef MS_VM_EVENT_H
#define MS_VM_EVENT_H

#include <lua.h>

#include "vm/engine.h"

// The values are moonscope_event_type's.
typedef enum ms_event_type {
  MS_EVENT_LINE = 1 << 0,
  MS_EVENT_CALL = 1 << 1,
  MS_EVENT_RETURN = 1 << 2,
  MS_EVENT_C_CALL = 1 << 3,
  MS_EVENT_C_RETURN = 1 << 4,
  MS_EVENT_ERROR = 1 << 5,
  MS_EVENT_CATCH = 1 << 6,
  MS_EVENT_COROUTINE_BEGIN = 1 << 7,
  MS_EVENT_COROUTINE_END = 1 << 8,
  MS_EVENT_RESUME = 1 << 9,
  MS_EVENT_YIELD = 1 << 10,
  MS_EVENT_LOAD = 1 << 11,
  MS_EVENT_INSTRUCTION = 1 << 12,
  MS_EVENT_BRANCH = 1 << 13,
  MS_EVENT_GC_BEGIN = 1 << 14,
  MS_EVENT_GC_END = 1 << 15,
} ms_event_type;

typedef enum ms_reason {
  MS_REASON_NONE,
  MS_REASON_RETURN,
  MS_REASON_TAIL,
  MS_REASON_ERROR,
  MS_REASON_CLOSE,
} ms_reason;

// Events on edges and calls set only the fields up to `frame`, and branches the next two.
typedef struct moonscope_event {
  ms_event_type type;
  lua_State *thread;
  ms_frame *frame; // NULL if no function is running. For `load` and `begin`, see `values`.
  int test_pc;
  bool jumps;
  ms_reason reason;
  int status;
  // A return's results, an error, or the function that was loaded or begins a coroutine.
  struct {
    lua_State *holder;
    ptrdiff_t position;
    int count;
  } values;
  // While a callback has it: that, and the thread's error handler from before.
  struct ms_callback *callback;
  struct lua_longjmp *handler;
} ms_event;

// The Lua function that the event concerns, or NULL.
const ms_proto *ms_vm_event_proto(const ms_event *event);

// The address of the C function that it concerns, or 0.
uintptr_t ms_vm_event_c_function(const ms_event *event);

// The instruction that it concerns, from 1, or 0.
int ms_vm_event_pc(const ms_event *event);

int ms_vm_event_line(const ms_event *event); // 0 if there is none.

// These push onto L, which may be any thread but the event's. Those with a result say how many.
void ms_vm_push_event_thread(lua_State *L, const ms_event *event);
void ms_vm_push_event_function(lua_State *L, const ms_event *event);
void ms_vm_push_event_source(lua_State *L, const ms_event *event);
void ms_vm_push_event_error(lua_State *L, const ms_event *event);
int ms_vm_push_event_arguments(lua_State *L, const ms_event *event);
int ms_vm_push_event_results(lua_State *L, const ms_event *event);

// Pushes the value of the frame's nth variable and returns its name, or returns NULL.
const char *ms_vm_push_event_local(lua_State *L, const ms_event *event, int n);

// The level of the event's frame, as lua_getstack counts.
int ms_vm_event_level(const ms_event *event);

// A frame's position on its thread's stack.
ptrdiff_t ms_vm_frame_position(lua_State *L, const ms_frame *frame);

// Says whether the frame's end is to be reported to ms_observe_return.
void ms_vm_watch_frame(ms_frame *frame, bool watched);

#endif
