#include "recording/coverage.h"

#include <errno.h>

#include "recording/disabled.h"
#include "tests/recording/sample.h"
#include "tests/support/check_main.h"

enum {
  LINE = MS__EDGE_FLAG__EDGE_LINE,
  WHEN_TRUE = MS__EDGE_FLAG__EDGE_TRUE,
  WHEN_FALSE = MS__EDGE_FLAG__EDGE_FALSE,
  RESUMED = MS__EDGE_FLAG__EDGE_RESUMED,
};

static sample s;
static ms_arena arena;

// The sample's ADD stands for a test.
static void set_up(void) {
  sample_init(&s);
  const uint32_t flags[] = {LINE, LINE, WHEN_TRUE, WHEN_FALSE | LINE, LINE};
  memcpy(s.columns.edge_flags, flags, sizeof flags);
  s.tally.kinds = MS__KIND__KIND_COVERAGE;
}

static void tear_down(void) {
  ms_arena_free(&arena);
}

static ms_coverage cover(void) {
  sample_pack(&s);
  ms_coverage coverage;
  ck_assert_int_eq(ms_cover(&coverage, &s.source, s.recording.n_opcodes, &arena), 0);
  return coverage;
}

START_TEST(lines_branches_and_calls_follow_from_the_edges) {
  ms_coverage coverage = cover();
  const uint64_t hits[] = {2, 12, 2};
  ck_assert_uint_eq(coverage.n_lines, 3);
  for (unsigned i = 0; i < 3; i++) {
    ck_assert_uint_eq(coverage.lines[i].line, i + 1);
    ck_assert_uint_eq(coverage.lines[i].hits, hits[i]);
  }
  ck_assert_uint_eq(coverage.n_branches, 1);
  ms_branch_hits test = coverage.branches[0];
  ck_assert(test.line == 2 && test.when_true == 10 && test.when_false == 2);
  ck_assert_uint_eq(coverage.n_functions, 1);
  ck_assert_str_eq(coverage.functions[0].name.data, "spin");
  ck_assert_uint_eq(coverage.functions[0].calls, 2);
}
END_TEST

START_TEST(what_only_a_yield_reaches_is_left_out_until_it_runs) {
  s.columns.edge_flags[1] |= RESUMED;
  ck_assert_uint_eq(cover().n_lines, 3);
  memset(s.counts, 0, sizeof s.counts);
  ck_assert_uint_eq(cover().n_lines, 1);
  ck_assert_uint_eq(cover().n_branches, 0);
}
END_TEST

START_TEST(stripped_code_has_no_lines_or_branches) {
  memset(s.columns.line_steps, 0, sizeof s.columns.line_steps);
  ms_coverage coverage = cover();
  ck_assert(coverage.n_lines == 0 && coverage.n_branches == 0 && coverage.n_functions == 1);
}
END_TEST

START_TEST(other_kinds_do_not_count) {
  s.tally.kinds = MS__KIND__KIND_INSN;
  ms_coverage coverage = cover();
  ck_assert(coverage.n_lines == 0 && coverage.n_branches == 0 && coverage.n_functions == 0);
}
END_TEST

START_TEST(a_function_that_stands_twice_is_one) {
  s.functions[s.source.n_functions++] = &s.function;
  ms_coverage coverage = cover();
  ck_assert(coverage.n_branches == 1 && coverage.branches[0].when_true == 20);
  ck_assert(coverage.n_functions == 1 && coverage.functions[0].calls == 4);
}
END_TEST

START_TEST(disabled_lines_take_their_branches_and_functions_along) {
  s.source.text = bytes_of("a() -- luacov: disable\nb()\nc() -- luacov: enable");
  ms_coverage coverage = cover();
  ck_assert(coverage.n_lines == 1 && coverage.n_branches == 0 && coverage.n_functions == 0);
  ck_assert_uint_eq(coverage.lines[0].line, 3);
}
END_TEST

START_TEST(damaged_code_is_refused) {
  s.tally.n_counts--;
  ms_coverage coverage;
  ck_assert_int_eq(ms_cover(&coverage, &s.source, s.recording.n_opcodes, &arena), EBADMSG);
}
END_TEST

// Each has a mark for each line: "x" if it is disabled.
static const struct {
  const char *text, *marks;
} comments[] = {
    {"a()\n-- luacov: disable\nb()\n-- luacov: enable\nc()", ".xx.."},
    {"--luacov:disable\r\nb()\r\n--\tluacov:  enable \r\n", "xx."},
    {"-- luacov: disable this\n--- luacov: disable\n-- see luacov: disable", "..."},
    {"--[[ luacov: disable ]]\n--[==[\n]]\n-- luacov: disable\n]==] -- luacov: disable", "....x"},
    {"s = '-- luacov: disable\\\n-- luacov: disable\\z\n' -- luacov: disable", "..x"},
    {"s = [[\n-- luacov: disable\n]=]]\n-- luacov: disable", "...x"},
    {"s = '\\\\' .. \"'\\\"\" .. t[u[1]] -- luacov: disable", "x"},
    {"-- it's [[\n--[= luacov: disable\n-- luacov: disable", "..x"},
};

START_TEST(only_a_whole_short_comment_is_an_option) {
  s.source.text = bytes_of(comments[_i].text);
  ms_disabled_lines disabled = ms_find_disabled_lines(&s.source, &arena);
  char marks[8] = "";
  for (unsigned i = 0; comments[_i].marks[i]; i++)
    marks[i] = ms_is_disabled(disabled, i + 1) ? 'x' : '.';
  ck_assert_str_eq(marks, comments[_i].marks);
}
END_TEST

void ms_add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, set_up, tear_down);
  tcase_add_test(tests, lines_branches_and_calls_follow_from_the_edges);
  tcase_add_test(tests, what_only_a_yield_reaches_is_left_out_until_it_runs);
  tcase_add_test(tests, stripped_code_has_no_lines_or_branches);
  tcase_add_test(tests, other_kinds_do_not_count);
  tcase_add_test(tests, a_function_that_stands_twice_is_one);
  tcase_add_test(tests, disabled_lines_take_their_branches_and_functions_along);
  tcase_add_test(tests, damaged_code_is_refused);
  tcase_add_loop_test(tests, only_a_whole_short_comment_is_an_option, 0,
                      sizeof comments / sizeof *comments);
}
