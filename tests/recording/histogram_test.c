#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "report/format.h"
#include "tests/recording/sample.h"
#include "tests/support/check_main.h"

static sample s;
static char *text;

static void set_up(void) {
  sample_init(&s);
  text = NULL;
}

static void tear_down(void) {
  free(text);
}

static void render(ms_text_style style, bool annotate) {
  free(text);
  size_t size;
  ms_report report = {&s.recording, style, .annotate = annotate, .wrap_listings = true};
  ck_assert_int_eq(ms_render(ms_format_named("text"), &report, &text, &size), 0);
}

static void assert_holds(const char *part) {
  ck_assert_msg(strstr(text, part), "no\n%s\nin\n%s", part, text);
}

// Shares are of 26 instructions, 24 bigrams, 54 operands and 42 accesses. A full bar is 12 wide.
START_TEST(tables_have_counts_shares_bars_and_the_rest) {
  render((ms_text_style){.width = 51, .top = 2, .all_opcodes = true}, false);
  ck_assert_str_eq(text, "26 instructions in 1 function\n"
                         "\n"
                         "Opcode                  Count   Share\n"
                         "ADD                        12   46.2%  ############\n"
                         "JMP                        10   38.5%  ##########\n"
                         "LOADK                       2    7.7%  ##\n"
                         "RETURN                      2    7.7%  ##\n"
                         "\n"
                         "Bigram                  Count   Share\n"
                         "ADD > JMP                  10   41.7%  ############\n"
                         "JMP > ADD                  10   41.7%  ############\n"
                         "... 2 more                  4   16.7%\n"
                         "\n"
                         "Operand                 Count   Share\n"
                         "ADD A=R1                   12   22.2%  ############\n"
                         "ADD B=R0                   12   22.2%  ############\n"
                         "... 6 more                 30   55.6%\n"
                         "\n"
                         "Register               Count   Share  Reads  Writes\n"
                         "R0                        28   66.7%     26       2\n"
                         "R1                        14   33.3%      2      12\n"
                         "\n"
                         "Function              Count   Share  Calls  Source\n"
                         "spin                     26  100.0%      2  a.lua:1\n"
                         "\n"
                         "Line                    Count   Share  Code\n"
                         "a.lua:2                    22   84.6%  second\n"
                         "a.lua:1                     2    7.7%  first\n"
                         "... 1 more                  2    7.7%\n");
}
END_TEST

START_TEST(listings_count_lines_and_instructions) {
  render(MS_DEFAULT_TEXT_STYLE, true);
  assert_holds("\na.lua: 26 instructions\n"
               "Count  Line\n"
               "    2     1  first\n"
               "   22     2    second\n"
               "    2     3  third\n"
               "          4  fourth\n"
               "\n"
               "spin (a.lua:1): 26 instructions in 2 calls\n"
               "Count  Line  PC\n"
               "    2     1   1  LOADK      R0(item) \"x\"\n"
               "   12     2   2  ADD        R1 R0(item) R0(item)\n"
               "   10     2   3  JMP        -2\n"
               "    2     3   4  RETURN     R0 3\n"
               "          4   5  GETUPVAL   U0(outer)\n");
}
END_TEST

START_TEST(a_shortened_name_is_given_in_full) {
  s.source.name = bytes_of("one/two/three/four/five/six/seven/a.lua");
  render((ms_text_style){.width = 44, .top = 1}, false);
  assert_holds("\n[1].../seven/a.lua:2 ");
  assert_holds("\n\n[1] one/two/three/four/five/six/seven/a.lua\n");
}
END_TEST

// The C library is the judge of what is valid, printable and how wide.
static void assert_fits(unsigned width) {
  char *rest = text;
  for (const char *line; (line = strsep(&rest, "\n"));) {
    wchar_t wide[512];
    size_t length = mbstowcs(wide, line, 512);
    ck_assert_msg(length < 512, "invalid: %s", line);
    int columns = wcswidth(wide, length);
    ck_assert_msg(columns >= 0 && columns <= (int)width, "%d > %u: %s", columns, width, line);
  }
}

START_TEST(any_names_fit_any_width) {
  ck_assert_ptr_nonnull(setlocale(LC_CTYPE, "C.UTF-8"));
  const char *odd =
      "日本語のとても長い名前/\033[31m\xFF\xC2\x9B\t\a/e\xCC\x81😀/日本語のとても長い名前.lua";
  s.source.name = s.source.text = s.constant = s.local.name = s.upvalue = bytes_of(odd);
  s.function.name = bytes_of(_i % 2 ? odd : "");
  s.counts[2] = s.counts[4] = _i / 2 ? 9876543210 : 1;
  sample_pack(&s);
  for (unsigned width = MS_MIN_TEXT_WIDTH; width <= 130; width++) {
    render((ms_text_style){.width = width, .top = 6, .unicode = true}, true);
    assert_holds(_i / 2 ? " 9,876,543,212" : "8 instructions");
    assert_fits(width);
  }
}
END_TEST

START_TEST(an_empty_summary_says_so) {
  s.recording.n_sources = 0;
  render(MS_DEFAULT_TEXT_STYLE, true);
  ck_assert_str_eq(text, "0 instructions\n");
  s.recording.kinds = 0;
  render(MS_DEFAULT_TEXT_STYLE, true);
  ck_assert_str_eq(text, "Nothing counted\n");
}
END_TEST

void ms_add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, set_up, tear_down);
  tcase_add_test(tests, tables_have_counts_shares_bars_and_the_rest);
  tcase_add_test(tests, listings_count_lines_and_instructions);
  tcase_add_test(tests, a_shortened_name_is_given_in_full);
  tcase_add_loop_test(tests, any_names_fit_any_width, 0, 4);
  tcase_add_test(tests, an_empty_summary_says_so);
}
