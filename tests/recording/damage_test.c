// Cut and corrupted files, taken through the reader, the merge and every writer.
#define XXH_INLINE_ALL

#include <endian.h>
#include <errno.h>
#include <json.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <xxhash.h>

#include "recording/merge.h"
#include "report/coverage.h"
#include "report/diff.h"
#include "report/format.h"
#include "tests/recording/sample.h"
#include "tests/support/check_main.h"

enum { ROUNDS = 4000, ROOM = 1024 };

static uint8_t sound[ROOM];
static size_t size;

static void choose_sound(const Ms__Recording *recording) {
  ck_assert_int_eq(ms_recording_write(recording, "file"), 0);
  ms_text file = read_file("file");
  size = file.size;
  ck_assert_uint_lt(size, ROOM);
  memcpy(sound, file.data, size);
}

static void set_up(void) {
  static sample s, other;
  enter_scratch();
  ck_assert_ptr_nonnull(setlocale(LC_CTYPE, "C.UTF-8"));
  sample_init(&s);
  sample_init(&other);
  s.columns.edge_flags[0] = MS__EDGE_FLAG__EDGE_LINE;
  s.columns.edge_flags[2] = MS__EDGE_FLAG__EDGE_TRUE;
  s.columns.edge_flags[3] = MS__EDGE_FLAG__EDGE_FALSE | MS__EDGE_FLAG__EDGE_LINE;
  sample_pack(&s);
  sample_add_source(&s, &other);
  choose_sound(&s.recording);
}

static bool is_printable(const char *text, size_t length) {
  mbstate_t state = {0};
  for (size_t used; length > 0; text += used, length -= used) {
    wchar_t character;
    used = mbrtowc(&character, text, length, &state);
    if (used == 0 || used > length) return false;
    if (character != '\n' && (character < ' ' || (character >= 0x7F && character < 0xA0)))
      return false;
  }
  return true;
}

static int render(const ms_format *format, ms_report report) {
  report.style = MS_DEFAULT_TEXT_STYLE;
  report.annotate = report.wrap_listings = true;
  char *text;
  size_t length;
  int error = ms_render(format, &report, &text, &length);
  ck_assert(error == 0 || error == EBADMSG);
  if (!error && !format->is_binary) ck_assert_msg(is_printable(text, length), "%s", text);
  if (!error && strstr(format->ending, ".json")) {
    json_object *parsed = json_tokener_parse(text);
    ck_assert_msg(parsed, "%s", text);
    json_object_put(parsed);
  }
  free(text);
  return error;
}

// In every format, with its coverage, and as its difference from nothing.
static int render_all(const Ms__Recording *recording, ms_arena *arena) {
  static const Ms__Recording nothing = MS__RECORDING__INIT;
  ms_diff_side sides[MS_N_SIDES] = {{.recording = &nothing}};
  ms_coverage_report coverage;
  ms_diff diff;
  ms_selection all = {&(ms_glob){"*", NULL}, .folder = "/"};
  int error = ms_report_coverage(&coverage, recording, &all, arena);
  for (const ms_format *format = ms_formats; !error && format->name; format++)
    error = render(format, (ms_report){recording, .coverage = &coverage});
  if (!error) error = ms_diff_count(&sides[MS_NEW], recording, arena);
  if (error) return error;
  ck_assert(ms_diff_compare(&diff, sides, arena));
  return render(ms_format_named("text"), (ms_report){.diff = &diff})
             ?: render(ms_format_named("json"), (ms_report){.diff = &diff});
}

typedef enum outcome { REFUSED_BY_READER, REFUSED_BY_WRITER, RENDERED, N_OUTCOMES } outcome;

static outcome try_file(const uint8_t *bytes, size_t length) {
  write_file("file", bytes, length);
  ms_merge merge = {0};
  int error = ms_merge_add_file(&merge, "file");
  ck_assert(error == 0 || error == EBADMSG || error == MS_FOREIGN_FILE || error == MS_NEWER_FORMAT);
  outcome result = error ? REFUSED_BY_READER : RENDERED;
  if (!error && render_all(ms_merge_result(&merge), &merge.arena)) result = REFUSED_BY_WRITER;
  ms_merge_free(&merge);
  return result;
}

static void seal(uint8_t *bytes, size_t length) {
  uint64_t checksum = htole64(XXH3_64bits(bytes + 8, length - 16));
  memcpy(bytes + length - 8, &checksum, 8);
}

START_TEST(every_cut_is_refused) {
  ck_assert_int_eq(try_file(sound, size), RENDERED);
  for (size_t length = 0; length < size; length++)
    ck_assert_int_eq(try_file(sound, length), REFUSED_BY_READER);
  ck_assert_int_eq(try_file(sound, size + 1), REFUSED_BY_READER);
}
END_TEST

START_TEST(every_flipped_bit_is_refused) {
  for (size_t bit = 0; bit < 8 * size; bit++) {
    sound[bit / 8] ^= 1 << bit % 8;
    ck_assert_int_eq(try_file(sound, size), REFUSED_BY_READER);
    sound[bit / 8] ^= 1 << bit % 8;
  }
}
END_TEST

START_TEST(a_cut_with_a_right_checksum_is_survived) {
  size_t refused = 0;
  for (size_t length = 16; length < size; length++) {
    uint8_t bytes[ROOM];
    seal(memcpy(bytes, sound, size), length);
    refused += try_file(bytes, length) != RENDERED;
  }
  // Only a cut between two of the 10 outermost fields leaves a message.
  ck_assert_uint_eq(size - 16 - refused, 9);
}
END_TEST

static void try_corruptions(int rounds, size_t outcomes[N_OUTCOMES]) {
  unsigned short seed[3] = {1, 2, 3};
  for (int round = 0; round < rounds; round++) {
    uint8_t bytes[ROOM];
    memcpy(bytes, sound, size);
    for (int edits = 1 + round % 3; edits > 0; edits--) {
      size_t at = 8 + nrand48(seed) % (size - 16);
      bytes[at] = nrand48(seed) % (round % 2 ? 256 : 8);
    }
    seal(bytes, size);
    outcomes[try_file(bytes, size)]++;
  }
}

START_TEST(corruption_with_a_right_checksum_is_survived) {
  size_t outcomes[N_OUTCOMES] = {0};
  try_corruptions(ROUNDS, outcomes);
  for (int i = 0; i < N_OUTCOMES; i++) ck_assert_uint_gt(outcomes[i], ROUNDS / 20);
}
END_TEST

// A streamed writer cannot take back what it has written, so the reader must catch everything.
START_TEST(damaged_profiles_and_timelines_are_refused_by_the_reader_or_rendered) {
  choose_sound(sample_events());
  ck_assert_int_eq(try_file(sound, size), RENDERED);
  size_t outcomes[N_OUTCOMES] = {0};
  try_corruptions(ROUNDS / 4, outcomes);
  ck_assert_uint_gt(outcomes[REFUSED_BY_READER], ROUNDS / 40);
  ck_assert_uint_gt(outcomes[RENDERED], ROUNDS / 40);
  ck_assert_uint_eq(outcomes[REFUSED_BY_WRITER], 0);
}
END_TEST

void ms_add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, set_up, leave_scratch);
  tcase_add_test(tests, every_cut_is_refused);
  tcase_add_test(tests, every_flipped_bit_is_refused);
  tcase_add_test(tests, a_cut_with_a_right_checksum_is_survived);
  tcase_add_test(tests, corruption_with_a_right_checksum_is_survived);
  tcase_add_test(tests, damaged_profiles_and_timelines_are_refused_by_the_reader_or_rendered);
}
