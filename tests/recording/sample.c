#include "tests/recording/sample.h"

#include <check.h>
#include <dirent.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LOADK, ADD, JMP, RETURN, GETUPVAL, N_OPCODES };
enum { A = 0, B = 4, C = 8, BX = 12, SJ = 16, REGISTER = 0, UPVALUE, CONSTANT, IMMEDIATE };

static char *opcode_names[] = {"LOADK", "ADD", "JMP", "RETURN", "GETUPVAL"};

static const struct sample_columns columns = {
    .opcodes = {LOADK, ADD, JMP, RETURN, GETUPVAL},
    .line_steps = {1, 1, 0, 1, 1},
    .operand_counts = {2, 3, 1, 2, 1},
    .read_counts = {0, 2, 0, 1, 0},
    .write_counts = {1, 1, 0, 0, 0},
    .operand_types = {A, BX + CONSTANT, A, B, C, SJ + IMMEDIATE, A, B + IMMEDIATE, B + UPVALUE},
    .operand_values = {0, 0, 1, 0, 0, -2, 0, 3, 0},
    .span_firsts = {0, 0, 0, 1, 0},
    .span_lengths = {1, 1, 1, 1, 2},
    .edge_origin_steps = {0, 1, 1, 0, 1},
    .edge_distances = {1, 1, 1, 2, -1},
};

ProtobufCBinaryData bytes_of(const char *text) {
  return (ProtobufCBinaryData){strlen(text), (uint8_t *)text};
}

#define COLUMN(name) .n_##name = sizeof columns.name / sizeof *columns.name, .name = s->columns.name

static void init_code(sample *s) {
  s->columns = columns;
  s->constant = bytes_of("\"x\"");
  s->upvalue = bytes_of("outer");
  s->local = (Ms__Local){PROTOBUF_C_MESSAGE_INIT(&ms__local__descriptor), .name = bytes_of("item"),
                         .register_index = 0, .first_pc = 2, .last_pc = 3};
  s->locals[0] = &s->local;
  s->code = (Ms__Code){PROTOBUF_C_MESSAGE_INIT(&ms__code__descriptor),
                       COLUMN(opcodes),
                       COLUMN(line_steps),
                       COLUMN(operand_counts),
                       COLUMN(read_counts),
                       COLUMN(write_counts),
                       COLUMN(operand_types),
                       COLUMN(operand_values),
                       COLUMN(span_firsts),
                       COLUMN(span_lengths),
                       COLUMN(edge_origin_steps),
                       COLUMN(edge_distances),
                       COLUMN(edge_flags),
                       .n_constants = 1,
                       .constants = &s->constant,
                       .n_upvalues = 1,
                       .upvalues = &s->upvalue,
                       .n_locals = 1,
                       .locals = s->locals};
}

void sample_pack(sample *s) {
  ck_assert_uint_le(ms__code__get_packed_size(&s->code), sizeof s->packed_code);
  s->function.code =
      (ProtobufCBinaryData){ms__code__pack(&s->code, s->packed_code), s->packed_code};
}

void sample_init(sample *s) {
  *s = (sample){.recording = MS__RECORDING__INIT,
                .source = MS__SOURCE__INIT,
                .sources = {&s->source},
                .function = MS__FUNCTION__INIT,
                .functions = {&s->function},
                .tally = MS__TALLY__INIT,
                .tallies = {&s->tally},
                .counts = {2, 2, 10, 2, 10}};
  init_code(s);
  sample_pack(s);
  s->tally.kinds = MS_TALLY_KINDS;
  s->tally.n_counts = SAMPLE_EDGES;
  s->tally.counts = s->counts;
  s->function.ordinal = s->function.line = 1;
  s->function.last_line = 4;
  s->function.name = bytes_of("spin");
  s->function.n_tallies = 1;
  s->function.tallies = s->tallies;
  s->source.name = bytes_of("a.lua");
  s->source.is_file = true;
  s->source.digest = bytes_of("0123456789abcdef");
  s->source.text = bytes_of("first\n  second\nthird\nfourth\n");
  s->source.n_functions = 1;
  s->source.functions = s->functions;
  s->recording.format_version = MS_FORMAT_VERSION;
  s->recording.lua_release = "5.4.4";
  s->recording.n_opcodes = N_OPCODES;
  s->recording.opcodes = opcode_names;
  s->recording.kinds = MS_TALLY_KINDS;
  s->recording.n_sources = 1;
  s->recording.sources = s->sources;
}

void sample_add_source(sample *s, sample *other) {
  s->sources[s->recording.n_sources++] = &other->source;
}

static char scratch[64];

void enter_scratch(void) {
  snprintf(scratch, sizeof scratch, "%s/moonscope-test-XXXXXX", P_tmpdir);
  ck_assert(mkdtemp(scratch) && chdir(scratch) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
  (void)status, (void)type, (void)walk;
  return remove(path);
}

void leave_scratch(void) {
  ck_assert_int_eq(nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

size_t count_files(void) {
  DIR *folder = opendir(".");
  ck_assert_ptr_nonnull(folder);
  size_t count = 0;
  while (readdir(folder)) count++;
  closedir(folder);
  return count - 2;
}

void write_file(const char *path, const void *data, size_t size) {
  unlink(path); // Truncating would make some file systems flush.
  FILE *file = fopen(path, "wb");
  ck_assert(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
}

ms_text read_file(const char *path) {
  static char data[1 << 16];
  FILE *file = fopen(path, "rb");
  ck_assert_ptr_nonnull(file);
  size_t size = fread(data, 1, sizeof data - 1, file);
  fclose(file);
  data[size] = '\0';
  return (ms_text){data, size};
}
