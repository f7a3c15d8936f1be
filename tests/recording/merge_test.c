#include "recording/merge.h"

#include <errno.h>

#include "tests/recording/sample.h"
#include "tests/support/check_main.h"

static sample s, other;
static ms_merge merge;

static void set_up(void) {
  sample_init(&s);
  sample_init(&other);
}

static void tear_down(void) {
  ms_merge_free(&merge);
}

static const Ms__Recording *merge_both(void) {
  ck_assert_int_eq(ms_merge_add(&merge, &s.recording), 0);
  ck_assert_int_eq(ms_merge_add(&merge, &other.recording), 0);
  const Ms__Recording *sum = ms_merge_result(&merge);
  ck_assert_ptr_nonnull(sum);
  return sum;
}

START_TEST(one_source_is_summed_edge_by_edge) {
  s.source.text = bytes_of("");
  other.tally.counts = (uint64_t[]){1, 2, 3, 4, UINT64_MAX};
  other.recording.directory = bytes_of("/another/checkout");
  const Ms__Recording *sum = merge_both();
  ck_assert_uint_eq(sum->n_sources, 1);
  ck_assert_uint_eq(sum->sources[0]->text.len, other.source.text.len);
  ck_assert_uint_eq(sum->sources[0]->n_functions, 1);
  const Ms__Function *function = sum->sources[0]->functions[0];
  ck_assert_uint_eq(function->n_tallies, 1);
  const uint64_t expected[] = {3, 4, 13, 6, UINT64_MAX};
  ck_assert_mem_eq(function->tallies[0]->counts, expected, sizeof expected);
}
END_TEST

START_TEST(a_source_may_stand_twice_in_one_recording) {
  sample_add_source(&s, &other);
  const Ms__Recording *sum = merge_both();
  ck_assert_uint_eq(sum->n_sources, 1);
  ck_assert_uint_eq(sum->sources[0]->functions[0]->tallies[0]->counts[2], 30);
}
END_TEST

START_TEST(other_sources_stay_apart_and_in_order) {
  other.counts[0] = 7;
  if (_i == 0) other.source.name = bytes_of("a");
  if (_i == 1) other.source.is_file = false;
  if (_i == 2) other.source.digest = bytes_of("0000000000000000");
  const Ms__Recording *sum = merge_both();
  ck_assert_uint_eq(sum->n_sources, 2);
  size_t place_of_other = _i == 1;
  ck_assert_uint_eq(sum->sources[place_of_other]->functions[0]->tallies[0]->counts[0], 7);
  ck_assert_uint_eq(sum->sources[!place_of_other]->functions[0]->tallies[0]->counts[0], 2);
}
END_TEST

START_TEST(other_functions_and_other_code_stay_apart) {
  if (_i == 0) other.function.ordinal = 0;
  if (_i == 1) other.function.code = bytes_of("never decoded");
  ck_assert_uint_eq(merge_both()->sources[0]->n_functions, 2);
}
END_TEST

START_TEST(other_kinds_stay_apart) {
  s.recording.kinds = s.tally.kinds = MS__KIND__KIND_INSN;
  other.recording.kinds = other.tally.kinds = MS__KIND__KIND_REGISTER;
  const Ms__Recording *sum = merge_both();
  ck_assert_uint_eq(sum->kinds, 5);
  ck_assert_uint_eq(sum->sources[0]->functions[0]->n_tallies, 2);
}
END_TEST

START_TEST(what_cannot_be_summed_is_refused) {
  ck_assert_int_eq(ms_merge_add(&merge, &s.recording), 0);
  other.tally.n_counts--;
  ck_assert_int_eq(ms_merge_add(&merge, &other.recording), EBADMSG);
  static char *reordered[] = {"ADD", "LOADK", "JMP", "RETURN", "GETUPVAL"};
  s.recording.opcodes = reordered;
  ck_assert_int_eq(ms_merge_add(&merge, &s.recording), MS_OTHER_OPCODES);
}
END_TEST

START_TEST(more_of_the_same_takes_no_memory) {
  ck_assert_int_eq(ms_merge_add(&merge, &s.recording), 0);
  ms_arena after_one = merge.arena;
  for (int i = 1; i < 1000; i++) ck_assert_int_eq(ms_merge_add(&merge, &s.recording), 0);
  ck_assert(merge.arena.newest == after_one.newest && merge.arena.used == after_one.used);
  ms_summary *summary = ms_summarize(ms_merge_result(&merge));
  ck_assert_uint_eq(summary->instructions, 1000UL * SAMPLE_INSTRUCTIONS);
  ms_summary_free(summary);
}
END_TEST

// Each run has one file of the same content.
static const struct {
  const char *directories[2], *names[2];
  const char *directory, *merged[2];
} places[] = {
    {{"/a", "/b"}, {"src/m.lua", "src/m.lua"}, "/a", {"src/m.lua"}},
    {{"/a", "/a/t"}, {"src/m.lua", "/a/src/m.lua"}, "/a", {"src/m.lua"}},
    {{"/a/t", "/a"}, {"/a/src/m.lua", "src/m.lua"}, "/a", {"src/m.lua"}},
    {{"/a", "/x/b/src"}, {"src/m.lua", "m.lua"}, "/a", {"src/m.lua"}},
    {{"/a/src", "/x/b"}, {"m.lua", "src/m.lua"}, "/a", {"src/m.lua"}},
    {{"/a/t", "/b/t"}, {"/a/src/m.lua", "/b/src/m.lua"}, "/a/t", {"/a/src/m.lua"}},
    {{"/a/t", "/b/u"}, {"/a/src/m.lua", "/b/src/m.lua"}, "/a", {"src/m.lua"}},
    {{"/a/t", "/a/u"}, {"/a/src/m.lua", "/a/src/m.lua"}, "/a", {"src/m.lua"}},
    {{"/a", "/a/copy"}, {"m.lua", "m.lua"}, "/a", {"m.lua"}},
    {{"/a", "/b"}, {"/usr/m.lua", "/usr/m.lua"}, "/a", {"/usr/m.lua"}},
    {{"/a", "/b"}, {"one/m.lua", "two/m.lua"}, "/a", {"one/m.lua", "two/m.lua"}},
    {{"/a", "/a/t"}, {"m.lua", "n.lua"}, "/a", {"m.lua", "t/n.lua"}},
    {{"/a/t", "/a"}, {"n.lua", "m.lua"}, "/a", {"m.lua", "t/n.lua"}},
    {{"/a", "/ab"}, {"m.lua", "n.lua"}, "/a", {"m.lua", "n.lua"}},
};

static void assert_bytes(ProtobufCBinaryData bytes, const char *expected) {
  ck_assert_str_eq(ms_arena_copy(&merge.arena, bytes.data, bytes.len), expected);
}

START_TEST(files_are_placed_by_checkout_and_folder) {
  sample *runs[] = {&s, &other};
  for (size_t i = 0; i < 2; i++) {
    runs[i]->recording.directory = bytes_of(places[_i].directories[i]);
    runs[i]->source.name = bytes_of(places[_i].names[i]);
  }
  const Ms__Recording *sum = merge_both();
  assert_bytes(sum->directory, places[_i].directory);
  ck_assert_uint_eq(sum->n_sources, places[_i].merged[1] ? 2 : 1);
  for (size_t i = 0; i < sum->n_sources; i++)
    assert_bytes(sum->sources[i]->name, places[_i].merged[i]);
}
END_TEST

START_TEST(a_shared_library_does_not_make_two_checkouts_one) {
  static sample library;
  sample_init(&library);
  library.source.name = bytes_of("/home/rocks/lib.lua");
  s.recording.directory = bytes_of("/home/a");
  other.recording.directory = bytes_of("/home/b");
  sample_add_source(&s, &library);
  sample_add_source(&other, &library);
  const Ms__Recording *sum = merge_both();
  assert_bytes(sum->directory, "/home/a");
  ck_assert_uint_eq(sum->n_sources, 2);
}
END_TEST

void ms_add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, set_up, tear_down);
  tcase_add_test(tests, one_source_is_summed_edge_by_edge);
  tcase_add_test(tests, a_source_may_stand_twice_in_one_recording);
  tcase_add_loop_test(tests, other_sources_stay_apart_and_in_order, 0, 3);
  tcase_add_loop_test(tests, other_functions_and_other_code_stay_apart, 0, 2);
  tcase_add_test(tests, other_kinds_stay_apart);
  tcase_add_test(tests, what_cannot_be_summed_is_refused);
  tcase_add_loop_test(tests, files_are_placed_by_checkout_and_folder, 0,
                      sizeof places / sizeof *places);
  tcase_add_test(tests, a_shared_library_does_not_make_two_checkouts_one);
  tcase_add_test(tests, more_of_the_same_takes_no_memory);
}
