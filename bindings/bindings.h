#ifndef MS_BINDINGS_H
#define MS_BINDINGS_H

#include "include/moonscope.h"

// Each adds its functions to the module table on top of the stack.
void ms_bind_counters(lua_State *L);
void ms_bind_tracepoints(lua_State *L);
void ms_bind_compare(lua_State *L);
void ms_bind_coverage(lua_State *L);
void ms_bind_profiler(lua_State *L);
void ms_bind_timeline(lua_State *L);
void ms_bind_spans(lua_State *L, moonscope_timeline *tl);

// Returns the timeline, which opening the module has made, and hides the running call.
moonscope_timeline *ms_enter_timeline(lua_State *L);

// Pushes the `ev` that callbacks are given.
void ms_push_event_object(lua_State *L);

// A userdata that holds a C snapshot, so that a memory error cannot leak it. Push one before
// taking the snapshot.
typedef struct ms_owner {
  void *snapshot;
  void (*release)(void *snapshot);
  moonscope_cleanup *cleanup;
} ms_owner;

ms_owner *ms_push_owner(lua_State *L, void (*release_snapshot)(void *snapshot));

// Returns the snapshot, or raises errno's error if it is NULL.
void *ms_own(lua_State *L, ms_owner *owner, void *snapshot);

// Frees the snapshot now, and removes its owner from under the top of the stack.
void ms_drop_owner(lua_State *L, ms_owner *owner);

// The second replaces an owner that holds a usage with a table made from that.
ms_owner *ms_push_usage_owner(lua_State *L);
void ms_convert_usage(lua_State *L, int index);

// These set a field of the table on top of the stack.
void ms_set_count(lua_State *L, const char *key, uint64_t count);
void ms_set_seconds(lua_State *L, const char *key, uint64_t nanoseconds);
void ms_set_text(lua_State *L, const char *key, const char *text);

// These go through a table of options, which may be absent, with each key and value on the stack.
bool ms_first_option(lua_State *L, int index);
bool ms_next_option(lua_State *L, int index);

// For the option whose key and value are on top of the stack, from the table at `index`.
void ms_refuse_option(lua_State *L, int index, const char *choices);
void ms_expect_option(lua_State *L, int index, bool is_right, const char *expected);
unsigned ms_check_option_range(lua_State *L, int index, unsigned least, unsigned most);

const char *ms_string_or_empty(lua_State *L, int index); // "" for any other value.
const char *ms_check_c_string(lua_State *L, int index);

// Calls the value at `index` with those above it, and returns its results. It may yield. Whatever
// the running function has begun ends when it returns.
int ms_call_to_the_end(lua_State *L, int index);

bool ms_is_callable(lua_State *L, int index);
void ms_check_callable(lua_State *L, int index);

#endif
