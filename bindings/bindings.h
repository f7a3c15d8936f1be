#ifndef MS_BINDINGS_H
#define MS_BINDINGS_H

#include "include/moonscope.h"

// Each adds its functions to the module table on top of the stack.
void ms_bind_counters(lua_State *L);
void ms_bind_tracepoints(lua_State *L);
void ms_bind_compare(lua_State *L);

// Pushes the `ev` that callbacks are given.
void ms_push_event_object(lua_State *L);

// Pushes a table made from what `take` returns. It is called only once there is an owner for the
// result, so that a memory error cannot leak it.
void ms_push_usage(lua_State *L, moonscope_usage *(*take)(lua_State *L));

bool ms_is_callable(lua_State *L, int index);
void ms_check_callable(lua_State *L, int index);

#endif
