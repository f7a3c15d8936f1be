// The facts about a function's edges, which outlive the function.
#ifndef MS_INSTRUMENT_FACTS_H
#define MS_INSTRUMENT_FACTS_H

#include <protobuf-c/protobuf-c.h>

#include "instrument/sources.h"
#include "vm/bytecode.h"

typedef struct ms_facts {
  int line, last_line;
  uint32_t n_edges, n_inflows;
  ms_vm_inflow *inflows;
  uint32_t *edge_slots;
  uint8_t *edge_opcodes;    // Of their targets.
  struct ms_site *sites;    // By slot. NULL until a tracepoint needs them.
  ProtobufCBinaryData code; // A recording's Code message. Empty until a meter needs it.
  ms_vm_edge *edges;        // In place of that, past the bound on chunks.
} ms_facts;

// A function's lines and edges, for as long as it takes to make something of them.
typedef struct ms_survey {
  const ms_proto *proto;
  ms_vm_outline outline;
  ms_vm_edge *edges; // Free this.
  size_t n_edges;
  int *lines;
} ms_survey;

// These return false if memory ran out. The second makes function->facts if need be.
bool ms_survey_function(ms_survey *survey, const ms_proto *proto);
bool ms_facts_capture(ms_function *function, const ms_proto *proto, bool is_for_meter);

void ms_facts_free(ms_facts *facts);

#endif
