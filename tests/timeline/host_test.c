// The timeline as a C host uses it.
#include <math.h>
#include <string.h>
#include <time.h>

#include "tests/tracepoints/fixture.h"

static lua_State *L;
static moonscope_timeline *tl;

static moonscope_name name_of(const char *text) {
  return moonscope_timeline_name(tl, text, strlen(text));
}

static moonscope_span begin(lua_State *thread, const char *name) {
  return moonscope_span_begin(tl, thread, name_of(name));
}

static int return_results(lua_State *thread, int status, lua_KContext context) {
  (void)status;
  (void)context;
  return lua_gettop(thread) - 1;
}

// within(name, f, ...) begins a span, calls f, and never ends the span itself.
static int within(lua_State *thread) {
  begin(thread, lua_tostring(thread, 1));
  lua_callk(thread, lua_gettop(thread) - 2, LUA_MULTRET, 0, return_results);
  return return_results(thread, LUA_OK, 0);
}

static void open_state(void) {
  L = open_libraries(luaL_newstate());
  tl = moonscope_timeline_of(L);
  lua_register(L, "within", within);
}

static void close_state(void) {
  lua_close(L);
}

static const char *try_start(moonscope_timeline_options options) {
  options.size = sizeof options;
  return moonscope_timeline_start(tl, L, &options);
}

static void start(bool calls) {
  ck_assert_pstr_eq(try_start((moonscope_timeline_options){.calls = calls}), NULL);
}

// The host's and the script's own spans, as "a >b >>c* ": depth among those, and unfinished.
static void assert_outline(const char *expected) {
  enum { MAX_DEPTH = 64 };
  moonscope_trace *trace = moonscope_timeline_take(tl);
  event_log log = {0};
  int own_above[MAX_DEPTH + 1] = {0};
  moonscope_span_row row;
  for (size_t index = 0; moonscope_trace_span(trace, index, &row); index++) {
    ck_assert_uint_lt(row.depth, MAX_DEPTH);
    bool is_own = strcmp(row.kind, "span") == 0;
    own_above[row.depth + 1] = own_above[row.depth] + is_own;
    if (is_own)
      append(&log, "%.*s%s%s ", own_above[row.depth], ">>>>>>>>", row.name.text,
             row.is_unfinished ? "*" : "");
  }
  moonscope_trace_free(trace);
  assert_logged(&log, expected);
}

START_TEST(a_span_ends_those_within_it) {
  start(_i);
  moonscope_span outer = begin(L, "a");
  moonscope_span_end(tl, L, begin(L, "b"));
  begin(L, "c");
  run_chunk(L, "local _ <close> = ms.span 'd' pcall(error)");
  ck_assert_int_eq(luaL_dostring(L, "within('e', error)"), true);
  assert_outline("a* >b >c* >>d >>e ");
  moonscope_span_end(tl, L, outer);
  assert_outline("a >b >c >>d >>e ");
}

static const struct {
  const char *script, *outline;
} endings[] = {
    {"within('a', within, 'b', type, 1) within('c', type, 1)", "a >b c "},
    {"within('a', function() pcall(within, 'b', error) within('c', type, 1) end)", "a >b >c "},
    {"Co = coroutine.wrap(within) Co('a', coroutine.yield)", "a* "},
    {"Co = coroutine.wrap(within) Co('a', coroutine.yield) Co()", "a "},
    {"Co = coroutine.create(within) coroutine.resume(Co, 'a', within, 'b', error)", "a >b "},
    {"Co = coroutine.create(within) coroutine.resume(Co, 'a', coroutine.yield) coroutine.close(Co)",
     "a "},
    {"coroutine.wrap(within)('a', coroutine.yield) collectgarbage()", "a* "},
    {"within('a', function() ms.timeline.stop() ms.timeline.start() within('b', type, 1) end)"
     "within('c', type, 1)",
     "a* b c "},
    {"within('a', function() within('b', ms.timeline.clear) end)", "a >b "},
    {"within('a', ms.span, 'forgotten') within('b', type, 1)", "a >forgotten b "},
};

START_TEST(a_span_ends_with_its_function) {
  start(_i % 2);
  run_chunk(L, endings[_i / 2].script);
  assert_outline(endings[_i / 2].outline);
}

START_TEST(a_stopped_timeline_gives_no_span) {
  ck_assert_uint_eq(begin(L, "a"), 0);
  ck_assert_uint_eq(moonscope_span_open(tl, L, name_of("a")), 0);
  moonscope_span_tag(tl, L, 0, name_of("key"), &(moonscope_value){0});
  moonscope_span_close(tl, L, 1);
  moonscope_mark(tl, L, name_of("a"));
  moonscope_timeline_stop(tl);
  moonscope_timeline_clear(tl);
  assert_outline("");
}

START_TEST(stray_spans_and_names_are_harmless) {
  start(false);
  moonscope_span ended = begin(L, "a");
  moonscope_span_end(tl, L, ended);
  moonscope_span open = moonscope_span_begin(tl, L, UINT32_MAX);
  lua_State *other = lua_newthread(L);
  begin(other, "b");
  moonscope_span_end(tl, L, ended);
  moonscope_span_end(tl, other, open);
  moonscope_span_end(tl, L, UINT32_MAX);
  assert_outline("a (other names)* b* ");
}

START_TEST(a_name_is_its_bytes_and_not_their_address) {
  char text[] = "first";
  moonscope_name first = name_of(text);
  text[4] = 'T';
  ck_assert_uint_ne(name_of(text), first);
  ck_assert_uint_ne(moonscope_timeline_name(tl, "first", 4), first);
  ck_assert_uint_eq(name_of("first"), first);
}

static uint64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

START_TEST(times_are_the_monotonic_clocks) {
  enum { SLACK = 200000 };
  start(false);
  uint64_t before = now();
  moonscope_span span = begin(L, "a");
  uint64_t begun = now();
  nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
  uint64_t slept = now();
  moonscope_span_end(tl, L, span);
  uint64_t after = now();

  moonscope_trace *trace = moonscope_timeline_take(tl);
  moonscope_span_row row;
  ck_assert(moonscope_trace_span(trace, 0, &row));
  ck_assert(before - SLACK < row.start && row.start < begun + SLACK);
  ck_assert(slept - SLACK < row.start + row.duration && row.start + row.duration < after + SLACK);
  ck_assert_double_eq_tol(moonscope_trace_percentile(trace, 0, 0), row.duration,
                          row.duration / 1e2);
  ck_assert_uint_eq(moonscope_trace_percentile(trace, 0, NAN), 0);
  ck_assert_uint_eq(moonscope_trace_percentile(trace, 1, 50), 0);
  moonscope_trace_free(trace);
}

START_TEST(bad_options_are_refused) {
  static const struct {
    moonscope_timeline_options options;
    const char *word;
  } cases[] = {
      {{.capacity = MOONSCOPE_MIN_CAPACITY - 1}, "capacity"},
      {{.capacity = MOONSCOPE_MAX_CAPACITY + 1}, "capacity"},
      {{.keep_percentile = 100}, "percentile"},
      {{.keep_percentile = -1}, "percentile"},
      {{.keep_percentile = NAN}, "percentile"},
      {{.keep_percentile = 99, .keep_over = 1}, "not both"},
  };
  for (size_t index = 0; index < sizeof cases / sizeof *cases; index++)
    ck_assert_ptr_nonnull(strstr(try_start(cases[index].options) ?: "", cases[index].word));
  ck_assert_ptr_nonnull(moonscope_timeline_start(tl, L, &(moonscope_timeline_options){0}));
  ck_assert(!moonscope_timeline_running(tl));
}

START_TEST(durations_have_units) {
  static const struct {
    const char *text;
    uint64_t nanoseconds;
  } cases[] = {{"7ns", 7}, {"1.5us", 1500}, {".25ms", 250000}, {"2s", 2000000000}, {"0s", 0}};
  for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
    uint64_t nanoseconds = 1;
    ck_assert(moonscope_parse_duration(cases[index].text, &nanoseconds));
    ck_assert_uint_eq(nanoseconds, cases[index].nanoseconds);
  }
}

START_TEST(a_snapshot_outlives_its_state) {
  start(true);
  run_chunk(L, "Co = coroutine.wrap(within) Co('a', coroutine.yield)\n"
               "Last = setmetatable({}, {__gc = function() within('b', ms.timeline.stop) end})");
  moonscope_trace *trace = moonscope_timeline_take(tl);
  close_state();
  open_state();
  moonscope_span_row row;
  ck_assert(moonscope_trace_span(trace, 0, &row));
  ck_assert_str_eq(row.name.text, "main chunk");
  moonscope_trace_free(trace);
}

void ms_add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, open_state, close_state);
  tcase_add_loop_test(tests, a_span_ends_those_within_it, 0, 2);
  tcase_add_loop_test(tests, a_span_ends_with_its_function, 0,
                      2 * sizeof endings / sizeof *endings);
  tcase_add_test(tests, a_stopped_timeline_gives_no_span);
  tcase_add_test(tests, stray_spans_and_names_are_harmless);
  tcase_add_test(tests, a_name_is_its_bytes_and_not_their_address);
  tcase_add_test(tests, times_are_the_monotonic_clocks);
  tcase_add_test(tests, bad_options_are_refused);
  tcase_add_test(tests, durations_have_units);
  tcase_add_test(tests, a_snapshot_outlives_its_state);
}
