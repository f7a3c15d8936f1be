// What the instruments may ask of a running state.
#ifndef MS_VM_VM_H
#define MS_VM_VM_H

#include <lua.h>

#include "vm/engine.h"

ms_engine *ms_vm_engine(lua_State *L);

size_t ms_vm_heap_bytes(lua_State *L);

bool ms_vm_is_main_thread(lua_State *L);

// Where the observer keeps its record of a function.
struct ms_function **ms_vm_function_record(ms_proto *proto);
struct ms_function *ms_vm_function_of(const ms_proto *proto);

// The code of the Lua function at a stack index, or NULL for any other value.
ms_proto *ms_vm_proto_at(lua_State *L, int index);

// Visits every Lua function's code that has not been collected, in time that follows the heap.
void ms_vm_each_proto(lua_State *L, void (*visit)(const ms_proto *proto, void *data), void *data);

// Upstream's luaL_newstate with a choice of allocator, and its luaL_openlibs.
lua_State *ms_vm_new_state(lua_Alloc allocator, void *data);
void ms_vm_open_libraries(lua_State *L);

// Upstream's lua_load.
int ms_vm_load(lua_State *L, lua_Reader reader, void *data, const char *name, const char *mode);

// Reports the chunk on top of the stack. If a callback fails, its error takes the chunk's place
// and its status is returned.
int ms_vm_report_load(lua_State *L);

_Noreturn void ms_vm_raise_memory_error(lua_State *L);

// A chunk's name as Lua's messages show it.
void ms_vm_short_source(char out[LUA_IDSIZE], const char *source);

// Whether L is the main thread, and no Lua function is running on it.
bool ms_vm_has_only_c_frames(lua_State *L);

// The running frame's position on the stack.
ptrdiff_t ms_vm_running_position(lua_State *L);

// Returns that, and has its end reported to
// ms_observe_closed however it comes.
ptrdiff_t ms_vm_hold_frame(lua_State *L);

#endif
