// Timelines and OS threads. TIMELINE_EVENTS sets how many events each writer makes.
#include <moonscope.h>

#include <lauxlib.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/check_main.h"

enum { DEFAULT_EVENTS = 1000000, EVENTS_PER_TURN = 7, TEXT_WORDS = 5, N_NAMES = 7 };
enum { LEAST_TURNS_CHECKED = 1000, TURNS_BETWEEN_CHANGES = 5000 };
static const char letters[N_NAMES] = "abcdefg";

// libcheck's own assertions write to a file each time that they hold.
#define REQUIRE(condition) \
  if (!(condition)) ck_abort_msg("%s", #condition)

typedef struct writer {
  lua_State *L;
  moonscope_timeline *tl;
  moonscope_timeline_options options;
  bool changes_things;
  _Atomic bool is_done;
  _Atomic int64_t turns_checked;
  _Atomic uint64_t turns_begun;
} writer;

static moonscope_name name_for(const writer *w, int64_t number) {
  return moonscope_timeline_name(w->tl, &letters[number % N_NAMES], 1);
}

// An outer span with the turn's number, around a mark and an inner span that repeats it as text.
// The names follow from the number too, so a part of any other turn's event would show.
static void write_turn(const writer *w, int64_t turn) {
  int64_t words[TEXT_WORDS] = {turn, turn, turn, turn, turn};
  moonscope_span outer = moonscope_span_begin(w->tl, w->L, name_for(w, turn));
  moonscope_span_tag(w->tl, w->L, outer, name_for(w, turn + 1),
                     &(moonscope_value){MOONSCOPE_INTEGER, .integer = turn});
  moonscope_span inner = moonscope_span_begin(w->tl, w->L, name_for(w, turn + 2));
  moonscope_span_tag(
      w->tl, w->L, inner, name_for(w, turn + 3),
      &(moonscope_value){MOONSCOPE_TEXT, .text = (char *)words, .size = sizeof words});
  moonscope_span_end(w->tl, w->L, inner);
  moonscope_mark(w->tl, w->L, name_for(w, turn));
  moonscope_span_end(w->tl, w->L, outer);
}

static void change_something(writer *w, int64_t change) {
  if (change % 3 == 0) moonscope_timeline_clear(w->tl);
  if (change % 3 == 1) moonscope_timeline_stop(w->tl);
  w->options.capacity = MOONSCOPE_MIN_CAPACITY << change % 5;
  REQUIRE(!moonscope_timeline_start(w->tl, w->L, &w->options));
}

static void *write_flat_out(void *data) {
  writer *w = data;
  const char *wanted = getenv("TIMELINE_EVENTS");
  int64_t turns = (wanted ? strtoll(wanted, NULL, 10) : DEFAULT_EVENTS) / EVENTS_PER_TURN;
  for (int64_t turn = 0; turn <= turns || w->turns_checked < LEAST_TURNS_CHECKED; turn++) {
    atomic_store_explicit(&w->turns_begun, turn + 1, memory_order_release);
    write_turn(w, turn);
    if (w->changes_things && turn % TURNS_BETWEEN_CHANGES == 0)
      change_something(w, turn / TURNS_BETWEEN_CHANGES);
  }
  w->is_done = true;
  return NULL;
}

static bool is_name_for(moonscope_value name, int64_t number) {
  return name.size == 1 && name.text[0] == letters[number % N_NAMES];
}

// Checks the two spans from `index` on, and returns their turn.
static int64_t check_turn(const moonscope_trace *trace, size_t index) {
  moonscope_span_row outer, inner, next;
  moonscope_value key, number, text;
  REQUIRE(moonscope_trace_span(trace, index, &outer) && outer.depth == 0 && !outer.is_unfinished);
  REQUIRE(moonscope_trace_tag(trace, index, 0, &key, &number) && number.type == MOONSCOPE_INTEGER);
  int64_t turn = number.integer, words[TEXT_WORDS] = {turn, turn, turn, turn, turn};
  REQUIRE(is_name_for(outer.name, turn) && is_name_for(key, turn + 1));

  REQUIRE(moonscope_trace_span(trace, index + 1, &inner) && inner.depth == 1);
  REQUIRE(moonscope_trace_tag(trace, index + 1, 0, &key, &text) && text.type == MOONSCOPE_TEXT);
  REQUIRE(is_name_for(inner.name, turn + 2) && is_name_for(key, turn + 3));
  REQUIRE(text.size == sizeof words && memcmp(text.text, words, sizeof words) == 0);

  REQUIRE(moonscope_trace_span(trace, index + 2, &next));
  REQUIRE(outer.start < inner.start && inner.duration > 0);
  REQUIRE(inner.start + inner.duration < outer.start + outer.duration);
  REQUIRE(outer.start + outer.duration < next.start);
  return turn;
}

// Each turn adds two latencies, and a reader must never count one twice.
static void check_latencies(const writer *w, const moonscope_trace *trace) {
  moonscope_latency_row row;
  uint64_t count = 0;
  for (size_t index = 0; moonscope_trace_latency(trace, index, &row); index++) count += row.count;
  REQUIRE(count <= 2 * w->turns_begun);
}

static void check_marks(const moonscope_trace *trace) {
  moonscope_point_row mark, next;
  for (size_t index = 0; moonscope_trace_point(trace, index + 1, &next); index++) {
    moonscope_trace_point(trace, index, &mark);
    REQUIRE(mark.time < next.time && is_name_for(next.name, mark.name.text[0] - letters[0] + 1));
  }
}

// The oldest turn may have lost its beginning, and the newest may lack its end.
static void check_snapshot(writer *w, const moonscope_trace *trace) {
  moonscope_span_row row;
  size_t index = moonscope_trace_span(trace, 1, &row) && row.depth == 1 ? 2 : 1;
  for (int64_t last = -1; moonscope_trace_span(trace, index + 2, &row); index += 2) {
    int64_t turn = check_turn(trace, index);
    REQUIRE(last < 0 || turn == last + 1);
    last = turn;
    w->turns_checked++;
  }
  check_marks(trace);
  check_latencies(w, trace);
}

static const writer writers[] = {
    {.options = {.capacity = MOONSCOPE_MIN_CAPACITY}},
    {.options = {.capacity = 1 << 13}},
    {.options = {.capacity = 1 << 10, .keep_over = 1}},
    {.changes_things = true},
};

START_TEST(a_reader_sees_whole_events_in_order) {
  writer w = writers[_i];
  w.L = luaL_newstate();
  w.tl = moonscope_timeline_of(w.L);
  w.options.size = sizeof w.options;
  ck_assert_pstr_eq(moonscope_timeline_start(w.tl, w.L, &w.options), NULL);
  pthread_t thread;
  ck_assert_int_eq(pthread_create(&thread, NULL, write_flat_out, &w), 0);
  while (!w.is_done) {
    moonscope_trace *trace = moonscope_timeline_take(w.tl);
    REQUIRE(trace);
    check_snapshot(&w, trace);
    moonscope_trace_free(trace);
  }
  pthread_join(thread, NULL);
  lua_close(w.L);
}

typedef struct relay {
  moonscope_link received, sent;
  moonscope_trace *trace;
} relay;

static void *pass_link_on(void *data) {
  relay *r = data;
  lua_State *L = luaL_newstate();
  moonscope_timeline *tl = moonscope_timeline_of(L);
  REQUIRE(!moonscope_timeline_start(tl, L, NULL) && moonscope_link_in(tl, L, r->received));
  r->sent = moonscope_link_out(tl, L);
  r->trace = moonscope_timeline_take(tl);
  lua_close(L);
  return NULL;
}

START_TEST(a_link_crosses_to_other_threads) {
  lua_State *L = luaL_newstate();
  moonscope_link link = moonscope_link_out(moonscope_timeline_of(L), L);
  relay relays[2] = {{.received = link}, {.received = link}};
  pthread_t threads[2];
  for (int index = 0; index < 2; index++)
    ck_assert_int_eq(pthread_create(&threads[index], NULL, pass_link_on, &relays[index]), 0);
  for (int index = 0; index < 2; index++) {
    pthread_join(threads[index], NULL);
    moonscope_point_row in, out;
    ck_assert(moonscope_trace_point(relays[index].trace, 0, &in) && in.link == link);
    ck_assert(moonscope_trace_point(relays[index].trace, 1, &out) && out.link != link);
    ck_assert_str_eq(in.kind, "link_in");
    ck_assert_str_eq(out.kind, "link_out");
    ck_assert_uint_eq(out.link, relays[index].sent);
    moonscope_trace_free(relays[index].trace);
  }
  ck_assert_uint_ne(relays[0].sent, relays[1].sent);
  lua_close(L);
}

void ms_add_tests(TCase *tests) {
  tcase_add_loop_test(tests, a_reader_sees_whole_events_in_order, 0,
                      sizeof writers / sizeof *writers);
  tcase_add_test(tests, a_link_crosses_to_other_threads);
}
