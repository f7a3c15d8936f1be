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

void ms_add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, set_up, tear_down);
  tcase_add_test(tests, one_source_is_summed_edge_by_edge);
  tcase_add_test(tests, a_source_may_stand_twice_in_one_recording);
  tcase_add_loop_test(tests, other_sources_stay_apart_and_in_order, 0, 3);
  tcase_add_loop_test(tests, other_functions_and_other_code_stay_apart, 0, 2);
  tcase_add_test(tests, other_kinds_stay_apart);
  tcase_add_test(tests, what_cannot_be_summed_is_refused);
  tcase_add_test(tests, more_of_the_same_takes_no_memory);
}
