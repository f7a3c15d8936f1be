// What Moonscope adds to Lua's own structures. This header needs none of Lua's.
#ifndef MS_VM_ENGINE_H
#define MS_VM_ENGINE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct Proto ms_proto;
typedef struct CallInfo ms_frame;

// The observer's own records. The engine keeps pointers to them and never looks inside.
struct ms_state;
struct ms_thread;
struct ms_function;

// One function's counters, with one slot for each edge: each way in which a dispatch can follow
// another. Every dispatch adds one to exactly one slot.
typedef struct ms_slots {
  struct ms_slots *prev, *next; // The observer's list of those that may hold counts.
  struct ms_function *function;
  int64_t counts[];
} ms_slots;

enum {
  MS_EPOCH_IDLE,  // The engine's epoch while the plain loop runs.
  MS_EPOCH_NEVER, // A function's epoch until it first runs in the counting loop.
};

// In each Proto.
typedef struct ms_proto_fields {
  uint64_t epoch;        // The function may run in the counting loop while this is the engine's.
  uintptr_t slot_offset; // An edge's key plus this is the address of its slot.
  ms_slots *slots;
  struct ms_function *function;
} ms_proto_fields;

// In each global_State.
typedef struct ms_engine {
  // The loops compare this with their own copy wherever other code may have run. A new value
  // thus reaches every live loop, however deep, with no list of them to keep.
  uint64_t epoch;
  uint64_t newest_epoch;
  bool missed_counts; // A dispatch went uncounted for lack of memory.
  struct ms_state *state;
} ms_engine;

static inline void ms_engine_switch(ms_engine *engine, bool counting) {
  engine->epoch = counting ? ++engine->newest_epoch : MS_EPOCH_IDLE;
}

// Makes every function report to the observer before it next counts.
static inline void ms_engine_renew(ms_engine *engine) {
  ms_engine_switch(engine, engine->epoch != MS_EPOCH_IDLE);
}

#endif
