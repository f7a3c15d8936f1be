#include "recording/code_writer.h"

#include <stdlib.h>
#include <string.h>

#include "recording/wire.h"

// Every name goes to one buffer, with its header.
enum { NAMES = MS_CONSTANTS, MAX_VARINT = 5, MAX_HEADER = 11, MAX_LOCAL = 5 * MAX_HEADER };

static size_t entries_in(ms_code_field column, size_t n_instructions, size_t n_edges) {
  if (column >= MS_EDGE_ORIGIN_STEPS) return n_edges;
  if (column >= MS_SPAN_FIRSTS) return (MS_MAX_READS + MS_MAX_WRITES) * n_instructions;
  return column >= MS_OPERAND_TYPES ? MS_MAX_OPERANDS * n_instructions : n_instructions;
}

bool ms_code_writer_open(ms_code_writer *writer, size_t n_instructions, size_t n_edges,
                         size_t n_names, size_t name_bytes) {
  size_t offsets[MS_CODE_FIELDS] = {0};
  for (int column = MS_OPCODES_COLUMN; column < NAMES; column++)
    offsets[column + 1] =
        offsets[column] + MAX_VARINT * entries_in(column, n_instructions, n_edges);
  uint8_t *block = malloc(offsets[NAMES] + n_names * MAX_LOCAL + name_bytes);
  for (int column = MS_OPCODES_COLUMN; block && column <= NAMES; column++)
    writer->starts[column] = writer->ends[column] = block + offsets[column];
  return block != NULL;
}

static uint8_t *put_bytes(uint8_t *out, unsigned field, const void *data, size_t size) {
  return mempcpy(ms_put_varint(ms_put_varint(out, MS_TAG(field, MS_BYTES)), size), data, size);
}

static size_t size_of_bytes(size_t size) {
  uint8_t header[MAX_HEADER];
  return (size_t)(ms_put_varint(header + 1, size) - header) + size;
}

void ms_code_put_name(ms_code_writer *writer, ms_code_field list, const char *text, size_t size) {
  writer->ends[NAMES] = put_bytes(writer->ends[NAMES], list, text, size);
}

// A field that is empty or 0 is left out.
void ms_code_put_local(ms_code_writer *writer, const ms_local *local) {
  const uint32_t values[] = {local->register_index, local->first_pc, local->last_pc};
  uint8_t numbers[MAX_LOCAL], *end = numbers;
  for (unsigned index = 0; index < sizeof values / sizeof *values; index++)
    if (values[index])
      end = ms_put_varint(ms_put_varint(end, MS_TAG(index + 2, MS_VARINT)), values[index]);
  size_t size = (size_t)(end - numbers), name_size = local->name.len;
  uint8_t *out = ms_put_varint(writer->ends[NAMES], MS_TAG(MS_LOCALS, MS_BYTES));
  out = ms_put_varint(out, size + (name_size ? size_of_bytes(name_size) : 0));
  if (name_size) out = put_bytes(out, 1, local->name.data, name_size);
  writer->ends[NAMES] = mempcpy(out, numbers, size);
}

static size_t size_of(const ms_code_writer *writer, int column) {
  return (size_t)(writer->ends[column] - writer->starts[column]);
}

ProtobufCBinaryData ms_code_writer_close(ms_code_writer *writer) {
  size_t size = size_of(writer, NAMES);
  for (int column = MS_OPCODES_COLUMN; column < NAMES; column++)
    if (size_of(writer, column)) size += size_of_bytes(size_of(writer, column));
  uint8_t *message = malloc(size), *out = message;
  for (int column = MS_OPCODES_COLUMN; message && column < NAMES; column++)
    if (size_of(writer, column))
      out = put_bytes(out, column, writer->starts[column], size_of(writer, column));
  if (message) memcpy(out, writer->starts[NAMES], size_of(writer, NAMES));
  free(writer->starts[MS_OPCODES_COLUMN]);
  return (ProtobufCBinaryData){size, message};
}
