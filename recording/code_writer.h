// Writes a Code message a value at a time, to the same bytes as protobuf-c would. That takes three
// times as long, and this is most of what a function's first call costs.
#ifndef MS_RECORDING_CODE_WRITER_H
#define MS_RECORDING_CODE_WRITER_H

#include "recording/code.h"

typedef struct ms_code_writer {
  uint8_t *starts[MS_CODE_FIELDS], *ends[MS_CODE_FIELDS];
} ms_code_writer;

// `n_names` and `name_bytes` are for the constants, upvalues and locals together. Returns false if
// memory ran out.
bool ms_code_writer_open(ms_code_writer *writer, size_t n_instructions, size_t n_edges,
                         size_t n_names, size_t name_bytes);

static inline uint8_t *ms_put_varint(uint8_t *out, uint64_t value) {
  for (; __builtin_expect(value >= 0x80, false); value >>= 7) *out++ = (uint8_t)(value | 0x80);
  *out = (uint8_t)value;
  return out + 1;
}

static inline void ms_code_put(ms_code_writer *writer, ms_code_field column, uint32_t value) {
  writer->ends[column] = ms_put_varint(writer->ends[column], value);
}

static inline void ms_code_put_signed(ms_code_writer *writer, ms_code_field column, int32_t value) {
  ms_code_put(writer, column, (uint32_t)value << 1 ^ -(uint32_t)(value < 0));
}

static inline void ms_code_put_operand(ms_code_writer *writer, ms_operand operand) {
  ms_code_put(writer, MS_OPERAND_TYPES, MS_OPERAND_KINDS * operand.field + operand.kind);
  ms_code_put_signed(writer, MS_OPERAND_VALUES, operand.value);
}

static inline void ms_code_put_span(ms_code_writer *writer, unsigned first, unsigned length) {
  ms_code_put(writer, MS_SPAN_FIRSTS, first);
  ms_code_put(writer, MS_SPAN_LENGTHS, length);
}

// Its operands and spans go in by the two functions above.
static inline void ms_code_put_instruction(ms_code_writer *writer, unsigned opcode, int line_step,
                                           unsigned n_operands, unsigned n_reads,
                                           unsigned n_writes) {
  ms_code_put(writer, MS_OPCODES_COLUMN, opcode);
  ms_code_put_signed(writer, MS_LINE_STEPS, line_step);
  ms_code_put(writer, MS_OPERAND_COUNTS, n_operands);
  ms_code_put(writer, MS_READ_COUNTS, n_reads);
  ms_code_put(writer, MS_WRITE_COUNTS, n_writes);
}

// Edges go in order of origin.
static inline void ms_code_put_edge(ms_code_writer *writer, ms_edge edge, uint32_t last_origin) {
  ms_code_put(writer, MS_EDGE_ORIGIN_STEPS, edge.origin - last_origin);
  ms_code_put_signed(writer, MS_EDGE_DISTANCES, (int32_t)(edge.target - edge.origin));
  ms_code_put(writer, MS_EDGE_FLAGS, edge.flags);
}

// Constants go first, then upvalues, then locals.
void ms_code_put_name(ms_code_writer *writer, ms_code_field list, const char *text, size_t size);
void ms_code_put_local(ms_code_writer *writer, const ms_local *local);

// Returns the message, for the caller to free. Its data is NULL if memory ran out.
ProtobufCBinaryData ms_code_writer_close(ms_code_writer *writer);

#endif
