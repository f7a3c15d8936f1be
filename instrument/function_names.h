// What to call a running function. Neither of these touches the Lua heap.
#ifndef MS_INSTRUMENT_FUNCTION_NAMES_H
#define MS_INSTRUMENT_FUNCTION_NAMES_H

#include "instrument/state.h"

enum { MS_NAME_BUFFER_SIZE = 1024 };

// As in reports. The result may lie in `buffer`.
const char *ms_lua_function_name(const ms_proto *proto, char buffer[MS_NAME_BUFFER_SIZE]);

// The frame's name in a loaded module, else what its caller calls it, else NULL.
const char *ms_c_function_name(lua_State *L, ms_frame *frame);

void ms_forget_c_names(ms_state *state);

#endif
