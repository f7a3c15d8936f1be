// How edges are numbered. The loops and the edge list must agree on this.
//
// An instruction has up to two exits, whose slots lie side by side. The function's entry is the
// first exit of instruction 0. After all those comes one more slot for each instruction, for the
// edge that it takes only after a yield.
#ifndef MS_VM_EDGES_H
#define MS_VM_EDGES_H

#include "vm/lua_private.h"

#include "vm/opcodes.h"

static inline uint32_t ms_exit_slot(int origin, int exit) {
  return 2 * (uint32_t)origin + (uint32_t)exit;
}

static inline uint32_t ms_resumed_slot(const Proto *proto, int origin) {
  return ms_exit_slot(proto->sizecode + 1, 0) + (uint32_t)origin;
}

static inline size_t ms_slot_count(const Proto *proto) {
  return ms_resumed_slot(proto, proto->sizecode + 1);
}

// The loops know an edge by a key that follows from the address after its origin, so that one
// addressing mode finds the slot.
static inline uintptr_t ms_edge_key(const Instruction *after_origin, int exit) {
  return (uintptr_t)after_origin * (2 * sizeof(ms_slot) / sizeof(Instruction)) +
         (uintptr_t)exit * sizeof(ms_slot);
}

static inline uintptr_t ms_key_of_slot(const Proto *proto, uint32_t slot) {
  return ms_edge_key(proto->code, 0) + slot * sizeof(ms_slot);
}

static inline uint32_t ms_slot_of_key(const Proto *proto, uintptr_t key) {
  return (uint32_t)((key - ms_edge_key(proto->code, 0)) / sizeof(ms_slot));
}

static inline int ms_origin_of_key(const Proto *proto, uintptr_t key) {
  uint32_t slot = ms_slot_of_key(proto, key), first_resumed = ms_resumed_slot(proto, 0);
  return (int)(slot < first_resumed ? slot / 2 : slot - first_resumed);
}

static inline ms_flow ms_flow_of(Instruction instruction) {
#define MS_FLOW_ROW(name, flow, ...) [OP_##name] = MS_FLOW_##flow,
  static const uint8_t flows[NUM_OPCODES] = {MS_OPCODES(MS_FLOW_ROW)};
#undef MS_FLOW_ROW
  return flows[GET_OPCODE(instruction)];
}

static inline int ms_implied_exit(Instruction instruction) {
#define MS_IMPLIED_ROW(name, flow, implied, ...) [OP_##name] = MS_IMPLIED_##implied,
  static const int8_t exits[NUM_OPCODES] = {MS_OPCODES(MS_IMPLIED_ROW)};
#undef MS_IMPLIED_ROW
  return exits[GET_OPCODE(instruction)];
}

#endif
