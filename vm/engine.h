// What Moonscope adds to Lua's own structures. This header needs none of Lua's.
#ifndef MS_VM_ENGINE_H
#define MS_VM_ENGINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "vm/ignored.h"

struct lua_State;
typedef struct Proto ms_proto;
typedef struct CallInfo ms_frame;

// The observer's own records. The engine keeps pointers to them and never looks inside.
struct ms_state;
struct ms_thread;
struct ms_function;
struct ms_audience;

// An edge is a way in which one dispatch can follow another. Its slot tells the counting loop where
// to go next, so arming an edge costs the others nothing.
typedef struct ms_slot {
  const void *code; // The next opcode's, or if the slot is armed, a stub that comes before that.
  int64_t word;     // The count, in units of MS_SLOT_UNIT, plus the arming.
} ms_slot;

enum {
  MS_SLOT_ARMED = 1, // The observer is told before the dispatch.
  // With either of these too, the edge's only events are those, for the engine's sole callback.
  MS_SLOT_CALL = 2,
  MS_SLOT_LINE = 4,
  MS_SLOT_UNIT = 8,
  MS_SLOT_ARMING = MS_SLOT_UNIT - 1,
};

// If `slot` is set, its edge is not counted, and has events left besides those in `fired`.
typedef struct ms_shortcut {
  ms_slot *slot;
  int fired;
} ms_shortcut;

static inline uint64_t ms_count_in(const ms_slot *slot) {
  return (uint64_t)((slot->word & ~MS_SLOT_ARMING) / MS_SLOT_UNIT);
}

// One function's slots. The counting loop skips the exits that are implied: such a slot holds only
// how far its count differs from its instruction's, until ms_vm_complete_counts adds that in.
typedef struct ms_slots {
  struct ms_slots *prev, *next; // The observer's list of those that may hold counts.
  struct ms_function *function;
  struct ms_audience *audience;
  const ms_proto *proto;
  bool is_routed; // The observer has called ms_vm_route for each edge.
  ms_slot items[];
} ms_slots;

// A call that a callback saw, and so is owed the return of.
typedef struct ms_open_call {
  const ms_frame *frame;
  uint64_t callback_id;
} ms_open_call;

typedef struct ms_open_calls {
  ms_open_call *items; // Outermost first.
  size_t count, capacity;
} ms_open_calls;

// The observer's record of a thread starts with this.
typedef struct ms_thread_head {
  ms_open_calls open_calls;
  struct ms_scope *innermost_scope;
} ms_thread_head;

static inline ms_open_calls *ms_open_calls_of(struct ms_thread *thread) {
  return (ms_open_calls *)thread;
}

// A record outlives the tracepoint that needed it, and should then cost nothing.
static inline bool ms_has_scope(const struct ms_thread *thread) {
  return thread && ((const ms_thread_head *)thread)->innermost_scope;
}

enum { MS_EPOCH_NEVER }; // A function's epoch until it is first counted.

// In each Proto.
typedef struct ms_proto_fields {
  uint64_t epoch;        // It may run in the counting loop while this is the engine's.
  uintptr_t slot_offset; // An edge's key plus this is the address of its slot.
  ms_slots *slots;       // NULL until it is first counted.
  struct ms_function *function;
} ms_proto_fields;

// In each lua_State.
typedef struct ms_thread_fields {
  struct ms_thread *record; // Most threads have none.
  uint32_t track, span;     // The timeline's, kept here so that its threads need no record.
} ms_thread_fields;

enum { MS_THREAD_FIELDS_OFFSET = 2 * sizeof(void *) }; // vm.c checks this.

static inline ms_thread_fields *ms_fields_of(struct lua_State *L) {
  return (ms_thread_fields *)((char *)L + MS_THREAD_FIELDS_OFFSET);
}

// What the engine can report besides the ends of watched frames, which it always does.
enum {
  MS_WATCH_EDGES = 1,
  MS_WATCH_C_CALLS = 2,
  MS_WATCH_ERRORS = 4,
  MS_WATCH_COROUTINES = 8,
  MS_WATCH_LOADS = 16,
  MS_WATCH_COLLECTOR = 32,
};

// This is one word, since each callback puts it aside and back.
typedef struct ms_mode {
  uint8_t watched;
  uint8_t everywhere; // The part of `watched` that is also for threads with no record.
  bool muted;         // A callback is running.
  bool finalizing;    // Within that, one of the program's finalizers is, and it counts.
} ms_mode;

// Keeps a Lua value alive while it is on the engine's list.
typedef struct ms_anchor {
  struct ms_anchor *prev, *next;
  uint64_t value[2];
} ms_anchor;

// In each global_State.
typedef struct ms_engine {
  // The loops compare this with their own copy wherever other code may have run. A new value
  // thus reaches every live loop, however deep, with no list of them to keep.
  uint64_t epoch;
  ms_mode now;
  ms_mode wanted; // What `now` is outside callbacks.
  // Equal to the probes' semaphores unless the state's attention is due. See vm/sampling.h.
  _Atomic uint64_t calm;
  int64_t bytes_to_sample;          // When this goes below zero, the allocation is reported.
  const ms_frame *collecting_frame; // The frame that the collector is running in, or NULL.
  uint64_t sampler_generation;
  struct ms_state *state;
  struct ms_stage *stage; // Where the running callback runs, or else where the next one will.
  struct lua_State *stage_thread; // These two are copies from that stage.
  uint32_t stage_c_calls;
  struct moonscope_event *event;     // The running callback's, while `now` is muted.
  struct ms_callback *sole_callback; // See vm/sole.h. May be NULL.
  // What an armed slot leads to. See vm/shortcuts.h.
  ms_shortcut (*take_shortcut)(struct lua_State *L, ms_frame *frame, const uint32_t *pc,
                               ms_slot *slot);
  ms_anchor *anchors;
  uint32_t highest_span; // No span ends with a frame above this stack position, at first 1.
  bool missed_counts;    // A dispatch went uncounted for lack of memory.
  bool sole_hears_c_calls;
  ms_ignored ignored;
} ms_engine;

static inline ms_mode ms_muted_mode(const ms_engine *engine, bool finalizing) {
  if (!finalizing) return (ms_mode){.muted = true};
  return (ms_mode){engine->wanted.watched & MS_WATCH_EDGES, engine->wanted.everywhere, true, true};
}

// Every function will report to the observer before it is next counted.
static inline void ms_engine_renew(ms_engine *engine) {
  engine->epoch++;
}

static inline void ms_engine_watch(ms_engine *engine, unsigned watched, unsigned everywhere) {
  ms_engine_renew(engine);
  engine->wanted = (ms_mode){.watched = (uint8_t)watched, .everywhere = (uint8_t)everywhere};
  engine->now = engine->now.muted ? ms_muted_mode(engine, engine->now.finalizing) : engine->wanted;
}

#endif
