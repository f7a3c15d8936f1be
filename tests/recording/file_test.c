#define XXH_INLINE_ALL

#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#include "recording/merge.h"
#include "tests/recording/sample.h"
#include "tests/support/check_main.h"

static sample s;

static int read_error(const char *path) {
  ms_merge merge = {0};
  int error = ms_merge_add_file(&merge, path);
  ms_merge_free(&merge);
  return error;
}

static int round_trip_error(void) {
  ck_assert_int_eq(ms_recording_write(&s.recording, "file"), 0);
  return read_error("file");
}

// The sizes of text lie on both sides of the writer's buffer.
START_TEST(a_file_is_magic_message_and_checksum) {
  static uint8_t text[20000], packed[21000];
  for (size_t i = 0; i < sizeof text; i++) text[i] = i % 251;
  sample_init(&s);
  s.source.text = (ProtobufCBinaryData){(size_t[]){0, 8100, 8192, 8193, 20000}[_i], text};
  ck_assert_int_eq(round_trip_error(), 0);
  size_t size = ms__recording__pack(&s.recording, packed);
  uint64_t checksum = htole64(XXH3_64bits(packed, size));
  ms_text file = read_file("file");
  ck_assert_uint_eq(file.size, size + 16);
  ck_assert_mem_eq(file.data, "\x89MSCOPE\n", 8);
  ck_assert_mem_eq(file.data + 8, packed, size);
  ck_assert_mem_eq(file.data + 8 + size, &checksum, 8);
}
END_TEST

START_TEST(what_is_written_is_read_back) {
  enum { N_SOURCES = 40, STEP = 7001 };
  static uint8_t text[N_SOURCES * STEP];
  static Ms__Source sources[N_SOURCES], *pointers[N_SOURCES];
  for (size_t i = 0; i < sizeof text; i++) text[i] = i % 251;
  sample_init(&s);
  for (size_t i = 0; i < N_SOURCES; i++) {
    sources[i] = s.source;
    sources[i].text = sources[i].digest = (ProtobufCBinaryData){i * STEP, text};
    pointers[i] = &sources[i];
  }
  s.recording.n_sources = N_SOURCES;
  s.recording.sources = pointers;
  s.recording.directory = bytes_of("/somewhere");
  ck_assert_int_eq(ms_recording_write(&s.recording, "file"), 0);
  ms_merge merge = {0};
  ck_assert_int_eq(ms_merge_add_file(&merge, "file"), 0);
  const Ms__Recording *read = ms_merge_result(&merge);
  size_t size = ms__recording__get_packed_size(&s.recording);
  ck_assert_uint_eq(ms__recording__get_packed_size(read), size);
  uint8_t *packed = malloc(2 * size);
  ms__recording__pack(&s.recording, packed);
  ms__recording__pack(read, packed + size);
  ck_assert_int_eq(memcmp(packed, packed + size, size), 0);
  free(packed);
  ms_merge_free(&merge);
}
END_TEST

START_TEST(a_pipe_can_be_read) {
  sample_init(&s);
  int ends[2];
  ck_assert_int_eq(pipe(ends), 0);
  char path[32];
  snprintf(path, sizeof path, "/dev/fd/%d", ends[1]);
  ck_assert_int_eq(ms_recording_write(&s.recording, path), 0);
  close(ends[1]);
  snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
  ck_assert_int_eq(read_error(path), 0);
}
END_TEST

START_TEST(each_refusal_has_its_own_cause) {
  ck_assert_int_eq(read_error("none"), ENOENT);
  ck_assert_int_eq(read_error("."), EISDIR);
  ck_assert_int_eq(read_error("/dev/null"), MS_FOREIGN_FILE);
  ck_assert_int_eq(read_error("/dev/zero"), MS_FOREIGN_FILE);
  sample_init(&s);
  ck_assert_int_eq(round_trip_error(), 0);
  ck_assert_int_eq(truncate("file", MS_MAX_FILE_SIZE + 1L), 0);
  ck_assert_int_eq(read_error("file"), MS_OVERSIZED_FILE);
  for (uint32_t version = 2; version < 100000; version *= 8) {
    s.recording.format_version = version;
    ck_assert_int_eq(round_trip_error(), MS_NEWER_FORMAT);
  }
}
END_TEST

START_TEST(opcode_names_must_be_distinct_words) {
  sample_init(&s);
  char *second[] = {"ADD", "", "\033[2J", "A_NAME_OF_MORE_THAN_32_CHARACTERS"};
  s.recording.opcodes = (char *[]){"ADD", second[_i], "C", "D", "E"};
  ck_assert_int_eq(round_trip_error(), EBADMSG);
}
END_TEST

void ms_add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, enter_scratch, leave_scratch);
  tcase_add_loop_test(tests, a_file_is_magic_message_and_checksum, 0, 5);
  tcase_add_test(tests, what_is_written_is_read_back);
  tcase_add_test(tests, a_pipe_can_be_read);
  tcase_add_test(tests, each_refusal_has_its_own_cause);
  tcase_add_loop_test(tests, opcode_names_must_be_distinct_words, 0, 4);
}
