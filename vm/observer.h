// What the engine tells the instruments, which define these functions.
#ifndef MS_VM_OBSERVER_H
#define MS_VM_OBSERVER_H

#include <lua.h>

#include "vm/event.h"
#include "vm/sampling.h"

// Whether Lua's seeds are to be fixed.
bool ms_observe_is_repeatable(void);

// Returns NULL if memory ran out, and then lua_newstate fails.
struct ms_state *ms_observe_new_state(ms_engine *engine);

// The state is complete, and this may use it, and raise a memory error.
void ms_observe_opened(lua_State *L);

// The state's last finalizer has run, and its objects are about to go, in any order.
void ms_observe_closing(struct ms_state *state);

// They are gone.
void ms_observe_free_state(struct ms_state *state);

// luaL_loadfilex calls this in place of lua_load, which the observer defines too. Both go on to
// ms_vm_load. `path` is NULL for standard input.
int ms_load_file(const char *path, lua_State *L, lua_Reader reader, void *data, const char *name,
                 const char *mode);

// A function is about to run for the first time in this epoch. This routes and arms its slots.
// Returns false if memory ran out.
bool ms_observe_activation(struct ms_state *state, const ms_proto *proto, ms_slots *slots);

// Whether a tracepoint covers a function that could not be activated.
bool ms_observe_is_traced(const struct ms_state *state, const ms_proto *proto);

// The collector is freeing a function. `slots` is NULL if it was never counted.
void ms_observe_free_function(struct ms_state *state, struct ms_function *function,
                              ms_slots *slots);

// The thread is about to make the dispatch that an armed slot counts. `event` has its thread and
// frame, and the observer fills in the rest. The events in `fired` are done already. Returns false
// if the slot is to be disarmed.
bool ms_observe_edge(struct ms_state *state, ms_event *event, ms_slots *slots, uint32_t slot,
                     unsigned fired);

// The sole callback has asked to be silenced.
void ms_observe_silence(struct ms_callback *callback, const ms_event *event);

// Any other event but a return. Returns false if no callback wants such events at this place.
bool ms_observe_event(struct ms_state *state, ms_event *event);

// One of the program's finalizers starts or ends while a callback allows re-entry.
void ms_observe_finalizer_in_reentry(struct ms_state *state, bool starting);

// The calling OS thread is about to run this state, after running none or another.
// The state may not be complete yet.
void ms_observe_entry(ms_engine *engine);

// A state whose attention was due has stopped. Only with a new frame may this use the Lua heap.
void ms_observe_pause(const ms_pause *pause);

// `bytes_to_sample` has run out. The stack is in no state to be read.
void ms_observe_allocation(lua_State *L, size_t size, bool is_object);

// For a thread with an open span: every frame at this stack position or above is gone; and the
// thread itself is being freed. Position 1 takes in all but its base.
void ms_observe_spans_closed(lua_State *L, ptrdiff_t position);
void ms_observe_spans_abandoned(lua_State *L);

// The first names the innermost of the program's own spans, or with 0, none. The second says that
// an error has ended those opened since.
uint32_t ms_observe_innermost_span(lua_State *L);
void ms_observe_spans_failed(lua_State *L, uint32_t span);

// The rest concern only threads that have a record.
void ms_observe_new_thread(struct ms_thread *maker, lua_State *made);
void ms_observe_free_thread(struct ms_thread *thread);
void ms_observe_enter_coroutine(struct ms_thread *thread);
void ms_observe_leave_coroutine(struct ms_thread *thread);

// A watched frame is ending. This comes even while a callback is running.
void ms_observe_return(struct ms_thread *thread, ms_event *event);

// Every frame at this stack position or above is gone, and its variables are closed.
void ms_observe_closed(struct ms_thread *thread, ptrdiff_t position);

#endif
