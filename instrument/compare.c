// Times a function without, with and after a tracepoint.
#include <lauxlib.h>
#include <stdlib.h>
#include <time.h>

#include "instrument/tracepoint.h"

enum { FEWEST_ROUNDS = 5, MOST_ROUNDS = 101, LARGEST_BATCH = 1 << 20 };
static const double SHORTEST_SAMPLE = 0.001, TIME_BUDGET = 0.5;

typedef struct trial {
  lua_State *L;
  moonscope_tracepoint *tp;
  int function, last_argument;
  int batch; // Calls in each sample, so that the clock's own cost does not show.
} trial;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

// Returns the seconds for one call.
static double sample(const trial *t, bool traced) {
  lua_State *L = t->L;
  const char *refusal = traced ? ms_tracepoint_begin_with_own_filter(L, t->tp)
                               : moonscope_tracepoint_begin_without(L, t->tp);
  if (refusal) luaL_error(L, "%s", refusal);
  double start = now();
  for (int call = 0; call < t->batch; call++) {
    if (traced) moonscope_tracepoint_rearm(t->tp);
    for (int index = t->function; index <= t->last_argument; index++) lua_pushvalue(L, index);
    lua_call(L, t->last_argument - t->function, 0);
  }
  double elapsed = now() - start;
  moonscope_tracepoint_end_block(L);
  return elapsed / t->batch;
}

static int compare_times(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static double median(double *times, int count) {
  qsort(times, (size_t)count, sizeof *times, compare_times);
  return (times[count / 2] + times[(count - 1) / 2]) / 2;
}

void moonscope_compare(lua_State *L, moonscope_tracepoint *tp, int n_arguments,
                       moonscope_comparison *result) {
  trial t = {L, tp, lua_gettop(L) - n_arguments, lua_gettop(L), 1};
  luaL_checkstack(L, n_arguments + 1, "too many arguments");
  while (sample(&t, false) * t.batch < SHORTEST_SAMPLE && t.batch < LARGEST_BATCH) t.batch *= 2;

  double untraced[MOST_ROUNDS], traced[MOST_ROUNDS], after[MOST_ROUNDS];
  double deadline = now() + TIME_BUDGET;
  uint64_t events_before = tp->callback.n_calls;
  int rounds = 0;
  for (; rounds < FEWEST_ROUNDS || (rounds < MOST_ROUNDS && now() < deadline); rounds++) {
    untraced[rounds] = sample(&t, false);
    traced[rounds] = sample(&t, true);
    after[rounds] = sample(&t, false);
  }
  lua_settop(L, t.function - 1);

  result->untraced = median(untraced, rounds);
  result->traced = median(traced, rounds);
  result->after = median(after, rounds);
  result->ratio = result->traced / result->untraced;
  result->events = (double)(tp->callback.n_calls - events_before) / rounds / t.batch;
  result->ns_per_event =
      result->events > 0 ? (result->traced - result->untraced) * 1e9 / result->events : 0;
}
