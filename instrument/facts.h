// The facts about a function's bytecode, which outlive the function.
#ifndef MS_INSTRUMENT_FACTS_H
#define MS_INSTRUMENT_FACTS_H

#include "instrument/sources.h"
#include "vm/bytecode.h"

typedef struct ms_facts {
  int line, last_line;
  size_t n_edges;
  uint32_t *edge_slots;
  uint8_t *edge_opcodes; // Of their targets.
  size_t n_inflows;
  ms_vm_inflow *inflows;
  struct ms_site *sites;   // By slot. NULL until a tracepoint needs them.
  const ms_vm_edge *edges; // In place of the next two, past the bound on chunks.
  size_t encoded_size;
  uint8_t *encoded; // A recording's Code message.
} ms_facts;

// Sets function->facts. Returns false if memory ran out.
bool ms_facts_capture(ms_function *function, const ms_proto *proto);
void ms_facts_free(ms_facts *facts);

#endif
