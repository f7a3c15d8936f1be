// One record for each distinct chunk and each function in it, however often it is loaded.
#ifndef MS_INSTRUMENT_SOURCES_H
#define MS_INSTRUMENT_SOURCES_H

#include "instrument/memory.h"
#include "vm/engine.h"

typedef struct ms_function {
  struct ms_source *source;
  char *name;             // NULL if the code gives it none.
  struct ms_facts *facts; // NULL until an instrument needs it.
  uint32_t span_name;     // In the timeline, or 0.
} ms_function;

typedef struct ms_source_key {
  XXH128_hash_t content, name;
} ms_source_key;

typedef struct ms_source {
  ms_source_key key;
  UT_hash_handle hh;
  struct ms_state *state;
  enum { MS_UNDECIDED, MS_KEPT, MS_PAST_THE_BOUND } standing; // See overflow.h.
  size_t charged;  // The bytes that count towards that bound.
  uint64_t serial; // Tells the order of first loading.
  size_t users;    // Its functions that are alive in Lua, and its tallies.
  char *name;
  bool is_file;
  char *text; // NULL if it was not kept.
  size_t text_size;
  size_t n_functions;
  ms_function functions[]; // In pre-order.
} ms_source;

// How many functions there are in `proto`, itself included.
size_t ms_count_functions(const ms_proto *proto);

// Links a chunk that was just loaded, and the functions in it, to their records.
// Returns NULL if memory ran out.
ms_source *ms_source_adopt(struct ms_state *state, ms_proto *chunk, const char *name, bool is_file,
                           XXH128_hash_t content);

// A source that stands for no chunk, with one user. Returns NULL if memory ran out.
ms_source *ms_source_invent(struct ms_state *state, const char *name, size_t n_functions);

void ms_source_charge(ms_source *source, size_t bytes);
void ms_source_release(struct ms_state *state, ms_source *source);

#endif
