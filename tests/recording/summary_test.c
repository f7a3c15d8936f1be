#include "recording/summary.h"

#include <errno.h>

#include "recording/code.h"
#include "tests/recording/sample.h"
#include "tests/support/check_main.h"

static sample s, other;
static ms_summary *summary;

static void set_up(void) {
  sample_init(&s);
  sample_init(&other);
  summary = NULL;
}

static void tear_down(void) {
  ms_summary_free(summary);
}

static void summarize(void) {
  ms_summary_free(summary);
  summary = ms_summarize(&s.recording);
  ck_assert_ptr_nonnull(summary);
}

// Checks a whole list, with its rows printed from `row` and joined.
#define ASSERT_ROWS(list, expected, ...)                                  \
  do {                                                                    \
    char joined[512] = "";                                                \
    for (size_t i = 0, used = 0; i < summary->n_##list; i++) {            \
      __auto_type row = summary->list[i];                                 \
      used += snprintf(joined + used, sizeof joined - used, __VA_ARGS__); \
    }                                                                     \
    ck_assert_str_eq(joined, expected);                                   \
  } while (0)

#define ASSERT_OPERANDS(expected) \
  ASSERT_ROWS(operands, expected, "%s %s %s %lu;", row.opcode, row.field, row.text, row.count)
#define ASSERT_REGISTERS(expected) \
  ASSERT_ROWS(registers, expected, "R%u %lu %lu;", row.index, row.get, row.set)
#define ASSERT_LINES(expected)                                                                 \
  ASSERT_ROWS(lines, expected, "%s:%u %lu [%s];", row.source.data, row.line, row.instructions, \
              row.text.data)
#define ASSERT_FUNCTIONS(expected)                                                         \
  ASSERT_ROWS(functions, expected, "%s %s#%u:%u %lu %lu;", row.name.data, row.source.data, \
              row.variant, row.line, row.calls, row.instructions)

START_TEST(every_figure_follows_from_the_edges) {
  summarize();
  ck_assert_uint_eq(summary->instructions, 26);
  ASSERT_ROWS(insns, "ADD 12;JMP 10;LOADK 2;RETURN 2;", "%s %lu;", row.opcode, row.count);
  ASSERT_ROWS(bigrams, "ADD JMP 10;JMP ADD 10;ADD RETURN 2;LOADK ADD 2;", "%s %s %lu;", row.first,
              row.second, row.count);
  ASSERT_OPERANDS("ADD A R1 12;ADD B R0 12;ADD C R0 12;JMP sJ -2 10;"
                  "LOADK A R0 2;LOADK Bx \"x\" 2;RETURN A R0 2;RETURN B 3 2;");
  ASSERT_REGISTERS("R0 26 2;R1 2 12;");
  ASSERT_FUNCTIONS("spin a.lua#0:1 2 26;");
  ASSERT_LINES("a.lua:2 22 [  second];a.lua:1 2 [first];a.lua:3 2 [third];");
}
END_TEST

START_TEST(a_tally_counts_for_its_own_kinds) {
  s.tally.kinds = MS__KIND__KIND_INSN | MS__KIND__KIND_REGISTER;
  other.tally.kinds = MS__KIND__KIND_OPERAND | MS__KIND__KIND_REGISTER;
  other.tally.counts = (uint64_t[]){100, 0, 0, 0, 0};
  s.tallies[s.function.n_tallies++] = &other.tally;
  summarize();
  ASSERT_FUNCTIONS("spin a.lua#0:1 2 26;");
  ASSERT_OPERANDS("LOADK A R0 100;LOADK Bx \"x\" 100;");
  ASSERT_REGISTERS("R0 26 102;R1 2 12;");
}
END_TEST

START_TEST(what_never_ran_is_left_out) {
  s.tally.counts = (uint64_t[SAMPLE_EDGES]){0};
  summarize();
  ck_assert_uint_eq(summary->instructions + summary->n_insns + summary->n_bigrams +
                        summary->n_operands + summary->n_registers + summary->n_functions +
                        summary->n_lines,
                    0);
}
END_TEST

START_TEST(constants_are_summed_by_their_text) {
  s.tally.counts = other.tally.counts = (uint64_t[]){3, 0, 0, 0, 0};
  other.source.name = bytes_of("b.lua");
  other.code.n_constants = 2;
  other.code.constants = (ProtobufCBinaryData[]){bytes_of("\"y\""), bytes_of("\"x\"")};
  other.columns.operand_values[1] = 1;
  sample_pack(&other);
  sample_add_source(&s, &other);
  summarize();
  ASSERT_OPERANDS("LOADK A R0 6;LOADK Bx \"x\" 6;");
  other.columns.operand_values[1] = 0;
  sample_pack(&other);
  summarize();
  ASSERT_OPERANDS("LOADK A R0 6;LOADK Bx \"x\" 3;LOADK Bx \"y\" 3;");
}
END_TEST

START_TEST(nameless_functions_and_namesakes_are_told_apart) {
  s.function.name = other.function.name = bytes_of("");
  other.function.ordinal = other.function.line = 0;
  other.source.digest = bytes_of("0000000000000000");
  sample_add_source(&s, &other);
  summarize();
  ASSERT_FUNCTIONS("main chunk a.lua#1:0 2 26;a.lua:1 a.lua#2:1 2 26;");
}
END_TEST

START_TEST(lines_break_as_in_lua) {
  static const char *const texts[] = {"a\n\nc", "a\r\rc", "a\r\n\r\nc\r\n", "a\n\r\n\rc",
                                      "a\r\n\nc\nd"};
  s.source.text = bytes_of(texts[_i]);
  summarize();
  ASSERT_LINES("a.lua:2 22 [];a.lua:1 2 [a];a.lua:3 2 [c];");
}
END_TEST

START_TEST(lines_past_the_text_have_none) {
  s.source.text = bytes_of("a\nb");
  s.columns.line_steps[1] = 7;
  sample_pack(&s);
  summarize();
  ASSERT_LINES("a.lua:8 22 [];a.lua:1 2 [a];a.lua:9 2 [];");
}
END_TEST

START_TEST(sums_never_wrap) {
  s.counts[2] = s.counts[4] = UINT64_MAX - 1;
  summarize();
  ck_assert_uint_eq(summary->instructions, UINT64_MAX);
  ck_assert_uint_eq(summary->registers[0].get, UINT64_MAX);
}
END_TEST

enum { N_FAULTS = 14 };

START_TEST(unsound_code_is_refused) {
  switch (_i) {
  case 0: s.columns.opcodes[4] = 5; break;
  case 1: s.code.n_line_steps--; break;
  case 2: s.columns.line_steps[4] = -4; break;
  case 3: s.columns.operand_counts[4] = 2; break;
  case 4: s.columns.operand_counts[4] = 0; break;
  case 5: s.columns.operand_types[0] = 20; break;
  case 6: s.columns.operand_values[0] = -1; break;
  case 7: s.columns.operand_values[1] = 1; break;
  case 8: s.columns.read_counts[4] = 1; break;
  case 9: s.columns.span_lengths[3] = UINT32_MAX; break;
  case 10: s.columns.edge_distances[4] = -3; break;
  case 11: s.columns.edge_distances[4] = 3; break;
  case 12: s.local.register_index = MS_MAX_REGISTERS; break;
  default: s.tally.n_counts--;
  }
  sample_pack(&s);
  ck_assert_ptr_null(ms_summarize(&s.recording));
  ck_assert_int_eq(errno, EBADMSG);
}
END_TEST

void ms_add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, set_up, tear_down);
  tcase_add_test(tests, every_figure_follows_from_the_edges);
  tcase_add_test(tests, a_tally_counts_for_its_own_kinds);
  tcase_add_test(tests, what_never_ran_is_left_out);
  tcase_add_test(tests, constants_are_summed_by_their_text);
  tcase_add_test(tests, nameless_functions_and_namesakes_are_told_apart);
  tcase_add_loop_test(tests, lines_break_as_in_lua, 0, 5);
  tcase_add_test(tests, lines_past_the_text_have_none);
  tcase_add_test(tests, sums_never_wrap);
  tcase_add_loop_test(tests, unsound_code_is_refused, 0, N_FAULTS);
}
