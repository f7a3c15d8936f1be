#include "report/overhead.h"

#include <json.h>
#include <stdlib.h>

#include "report/statistics.h"
#include "tests/support/check_main.h"

// The ranks that bound a median, as in tables of the sign test, and the binomial sums behind them.
static const struct {
  size_t count, low, high;
  double confidence;
} intervals[] = {
    {1, 1, 1, 0},         {2, 1, 2, 0.5},         {5, 1, 5, 0.9375},
    {6, 1, 6, 0.96875},   {9, 2, 8, 0.96094},     {10, 2, 9, 0.97852},
    {20, 6, 15, 0.95861}, {100, 40, 61, 0.96480}, {1000, 469, 532, 0.95371},
};

START_TEST(the_interval_is_the_sign_tests) {
  static double values[1000];
  size_t count = intervals[_i].count;
  for (size_t i = 0; i < count; i++) values[i] = (double)(count - i);
  ms_estimate estimate = ms_estimate_median(values, count);
  ck_assert_double_eq(estimate.median, (double)(count + 1) / 2);
  ck_assert_double_eq(estimate.low, (double)intervals[_i].low);
  ck_assert_double_eq(estimate.high, (double)intervals[_i].high);
  ck_assert_double_eq_tol(estimate.confidence, intervals[_i].confidence, 1e-5);
}
END_TEST

START_TEST(longer_scripts_get_fewer_rounds) {
  ck_assert_uint_eq(ms_default_rounds(0.001), 70);
  ck_assert_uint_eq(ms_default_rounds(0.5), 20);
  ck_assert_uint_eq(ms_default_rounds(60), 7);
}
END_TEST

// The machine slows sixfold over the rounds, which pairing must see through.
static char *render(const char *format, size_t n_rounds) {
  ms_overhead_row rows[] = {
      {"plain", "plain", 0, (double[]){0.1, 0.2, 0.3, 0.4, 0.5, 0.6}},
      {"slow", "slow", 1000000, (double[]){0.11, 0.24, 0.36, 0.48, 0.6, 6}},
      {"same", "same", 1000, (double[]){0.099, 0.2, 0.3, 0.4, 0.5, 0.612}},
  };
  ms_report report = {.overhead = &(ms_overhead){rows, 3, n_rounds}};
  char *text;
  size_t size;
  ck_assert_int_eq(ms_render(ms_format_named(format), &report, &text, &size), 0);
  return text;
}

START_TEST(text_compares_paired_rounds) {
  char *text = render("text", 6);
  ck_assert_str_eq(text, "6 rounds, with 96% confidence in each interval\n"
                         "\n"
                         "Run       Median  Ratio    Interval     Events      ns per event\n"
                         "plain  350.00 ms\n"
                         "slow   420.00 ms   1.20  1.10-10.00  1,000,000             70.00\n"
                         "same   350.00 ms   1.00   0.99-1.02      1,000  within the noise\n");
  free(text);
  text = render("text", 3);
  ck_assert_ptr_nonnull(strstr(text, "75% confidence in each interval; 95% takes 6 rounds\n"));
  free(text);
}
END_TEST

START_TEST(json_has_the_same_figures) {
  static const struct {
    const char *path;
    double value;
  } figures[] = {
      {"/rounds", 6},
      {"/confidence", 0.96875},
      {"/runs/0/median_seconds", 0.35},
      {"/runs/1/ratio", 1.2},
      {"/runs/1/ratio_low", 1.1},
      {"/runs/1/ratio_high", 10},
      {"/runs/1/events", 1e6},
      {"/runs/1/ns_per_event", 70},
      {"/runs/1/seconds/5", 6},
      {"/runs/1/within_noise", 0},
      {"/runs/2/within_noise", 1},
  };
  char *text = render("json", 6);
  json_object *root = json_tokener_parse(text), *found;
  for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) {
    ck_assert_int_eq(json_pointer_get(root, figures[i].path, &found), 0);
    ck_assert_double_eq_tol(json_object_get_double(found), figures[i].value, 1e-9);
  }
  json_object_put(root);
  free(text);
}
END_TEST

void ms_add_tests(TCase *tests) {
  tcase_add_loop_test(tests, the_interval_is_the_sign_tests, 0,
                      sizeof intervals / sizeof *intervals);
  tcase_add_test(tests, longer_scripts_get_fewer_rounds);
  tcase_add_test(tests, text_compares_paired_rounds);
  tcase_add_test(tests, json_has_the_same_figures);
}
