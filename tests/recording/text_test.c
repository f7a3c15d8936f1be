#include "recording/text.h"

#include <stdlib.h>

#include "recording/number.h"
#include "recording/showing.h"
#include "tests/support/check_main.h"

static const struct {
  const char *text, *shown, *utf8;
  size_t width;
} cases[] = {
    {"plain", "plain", "plain", 5},
    {"é日本😀", "é日本😀", "é日本😀", 7},
    {"e\xCC\x81", "e\xCC\x81", "e\xCC\x81", 1},
    {"a\tb\n", "a    b\\n", "a\tb\n", 8},
    {"\033[m\x7F", "\\x1B[m\\x7F", "\033[m\x7F", 10},
    {"\xC2\x9B", "\\xC2\\x9B", "\xC2\x9B", 8},               // A C1 control
    {"\xE2\x80\x8F", "\\xE2\\x80\\x8F", "\xE2\x80\x8F", 12}, // Right-to-left mark
    {"caf\xE9", "caf\\xE9", "caf\\xE9", 7},
    {"\xC0\xAF", "\\xC0\\xAF", "\\xC0\\xAF", 8},                // Overlong
    {"\xED\xA0\x80", "\\xED\\xA0\\x80", "\\xED\\xA0\\x80", 12}, // A surrogate
    {"\xF4\x90\x80\x80", "\\xF4\\x90\\x80\\x80", "\\xF4\\x90\\x80\\x80", 16},
    {"\xE6\x97", "\\xE6\\x97", "\\xE6\\x97", 8}, // Cut short
};

static void assert_writes(void (*write)(FILE *, ms_text), ms_text text, const char *expected) {
  char written[64] = "";
  FILE *out = fmemopen(written, sizeof written, "w");
  write(out, text);
  fclose(out);
  ck_assert_str_eq(written, expected);
}

START_TEST(any_bytes_become_text) {
  ms_text text = ms_text_of(cases[_i].text);
  assert_writes(ms_text_show, text, cases[_i].shown);
  assert_writes(ms_text_write_utf8, text, cases[_i].utf8);
  ck_assert_uint_eq(ms_text_width(text, SIZE_MAX), cases[_i].width);
}
END_TEST

START_TEST(cuts_fall_between_characters) {
  ms_text text = ms_text_of("a日本z");
  assert_writes(ms_text_show, ms_text_head(text, 4), "a日");
  assert_writes(ms_text_show, ms_text_head(text, 5), "a日本");
  assert_writes(ms_text_show, ms_text_tail(text, 4), "本z");
  assert_writes(ms_text_show, ms_text_tail(text, 0), "");
}
END_TEST

START_TEST(numbers_are_grouped) {
  const ms_number numbers[] = {ms_number_of(0), ms_number_of(999), ms_number_of(1000),
                               ms_number_of(UINT64_MAX)};
  const char *const expected[] = {"0", "999", "1,000", "18,446,744,073,709,551,615"};
  for (size_t i = 0; i < 4; i++) ck_assert_str_eq(numbers[i].digits, expected[i]);
}
END_TEST

void ms_add_tests(TCase *tests) {
  tcase_add_loop_test(tests, any_bytes_become_text, 0, sizeof cases / sizeof *cases);
  tcase_add_test(tests, cuts_fall_between_characters);
  tcase_add_test(tests, numbers_are_grouped);
}
