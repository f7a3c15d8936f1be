// protobuf-c is the oracle: any Code must come out as the bytes that it packs.
#include "recording/code_writer.h"

#include <stdlib.h>

#include "tests/support/check_main.h"

enum { SEEDS = 300, MOST = 40, MOST_NAME = 300 };

static unsigned seed;
static ms_arena arena;
static Ms__Code code;
static ms_code_writer writer;

// Of any width, so that each length of varint comes up.
static uint32_t any_number(void) {
  return (uint32_t)rand_r(&seed) >> rand_r(&seed) % 32;
}

static int32_t any_signed(void) {
  return rand_r(&seed) % 2 ? (int32_t)any_number() : -(int32_t)any_number() - 1;
}

static unsigned below(unsigned end) {
  return (unsigned)rand_r(&seed) % end;
}

static ProtobufCBinaryData any_name(void) {
  static uint8_t bytes[MOST_NAME + 1] = "a\0\xff";
  return (ProtobufCBinaryData){below(3) ? below(MOST_NAME) : 0, bytes + below(2)};
}

static void *with_room(void) {
  return ms_arena_array(&arena, (size_t)MOST * (MS_MAX_READS + MS_MAX_WRITES), sizeof(Ms__Local));
}

#define APPEND(column, value) \
  ((code.column = code.column ?: with_room())[code.n_##column++] = (value))

static void add_instruction(void) {
  unsigned n_operands = below(MS_MAX_OPERANDS + 1), n_reads = below(MS_MAX_READS + 1);
  unsigned n_writes = below(MS_MAX_WRITES + 1), opcode = any_number();
  int32_t line_step = any_signed();
  ms_code_put_instruction(&writer, opcode, line_step, n_operands, n_reads, n_writes);
  APPEND(opcodes, opcode);
  APPEND(line_steps, line_step);
  APPEND(operand_counts, n_operands);
  APPEND(read_counts, n_reads);
  APPEND(write_counts, n_writes);
  while (n_operands-- > 0) {
    ms_operand operand = {below(5), below(4), any_signed()};
    ms_code_put_operand(&writer, operand);
    APPEND(operand_types, 4 * operand.field + operand.kind);
    APPEND(operand_values, operand.value);
  }
  for (unsigned span = 0; span < n_reads + n_writes; span++) {
    uint32_t first = any_number(), length = any_number();
    ms_code_put_span(&writer, first, length);
    APPEND(span_firsts, first);
    APPEND(span_lengths, length);
  }
}

static void add_edges(unsigned count) {
  for (uint32_t origin = 0; count-- > 0;) {
    uint32_t step = below(1000);
    ms_edge edge = {origin + step, below(40000), any_number()};
    ms_code_put_edge(&writer, edge, origin);
    APPEND(edge_origin_steps, step);
    APPEND(edge_distances, (int32_t)edge.target - (int32_t)edge.origin);
    APPEND(edge_flags, edge.flags);
    origin = edge.origin;
  }
}

static void add_names(unsigned count) {
  for (unsigned index = 0; index < 2 * count; index++) {
    ProtobufCBinaryData name = any_name();
    ms_code_put_name(&writer, index < count ? MS_CONSTANTS : MS_UPVALUES, (char *)name.data,
                     name.len);
    if (index < count) APPEND(constants, name);
    if (index >= count) APPEND(upvalues, name);
  }
  for (unsigned index = 0; index < count; index++) {
    ms_local local = {any_name(), any_number(), any_number(), any_number()};
    ms_code_put_local(&writer, &local);
    Ms__Local *message = with_room();
    ms__local__init(message);
    message->name = local.name;
    message->register_index = local.register_index;
    message->first_pc = local.first_pc;
    message->last_pc = local.last_pc;
    APPEND(locals, message);
  }
}

START_TEST(any_code_is_written_as_protobuf_c_packs_it) {
  for (unsigned first_seed = 0; first_seed < SEEDS; first_seed++) {
    seed = first_seed;
    ms__code__init(&code);
    unsigned n_instructions = 1 + below(MOST), n_edges = below(MOST), n_names = below(4);
    ck_assert(ms_code_writer_open(&writer, n_instructions, n_edges, (size_t)3 * n_names,
                                  (size_t)3 * n_names * MOST_NAME));
    while (n_instructions-- > 0) add_instruction();
    add_edges(n_edges);
    add_names(n_names);
    ProtobufCBinaryData written = ms_code_writer_close(&writer);
    uint8_t *packed = ms_arena_take(&arena, ms__code__get_packed_size(&code));
    ck_assert_uint_eq(written.len, ms__code__pack(&code, packed));
    ck_assert_mem_eq(written.data, packed, written.len);
    free(written.data);
    ms_arena_free(&arena);
  }
}
END_TEST

void ms_add_tests(TCase *tests) {
  tcase_add_test(tests, any_code_is_written_as_protobuf_c_packs_it);
}
