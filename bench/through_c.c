// `through_c INSTRUMENT PROGRAM` runs a program in a host of the library, and takes the snapshot.

#include <err.h>
#include <lauxlib.h>
#include <lualib.h>
#include <string.h>

#include "include/moonscope.h"

static bool do_nothing(lua_State *L, moonscope_event *event, void *data) {
  (void)L, (void)event, (void)data;
  return false;
}

static bool includes(const char *chosen, const char *instrument) {
  return strcmp(chosen, instrument) == 0 || strcmp(chosen, "all") == 0;
}

static void check(const char *refusal) {
  if (refusal) errx(1, "%s", refusal);
}

static void *taken(void *snapshot) {
  if (!snapshot) err(1, "no snapshot");
  return snapshot;
}

int main(int argc, char **argv) {
  if (argc != 3) errx(2, "usage: through_c INSTRUMENT PROGRAM");
  const char *chosen = argv[1];
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  moonscope_timeline *tl = moonscope_timeline_of(L);
  moonscope_timeline_options calls = {.size = sizeof calls, .calls = true};

  if (includes(chosen, "count")) moonscope_counters_start(L, MOONSCOPE_ALL_COUNTERS);
  if (includes(chosen, "cover")) moonscope_coverage_start(L);
  if (includes(chosen, "profile")) check(moonscope_profiler_start(NULL));
  if (includes(chosen, "trace")) check(moonscope_timeline_start(tl, L, &calls));
  if (includes(chosen, "tracepoint")) {
    moonscope_tracepoint *tp =
        moonscope_tracepoint_new(L, MOONSCOPE_DEFAULT_EVENTS, do_nothing, NULL);
    check(moonscope_tracepoint_enable(L, tp, NULL));
  }
  if (luaL_dofile(L, argv[2])) errx(1, "%s", lua_tostring(L, -1));

  if (includes(chosen, "count")) moonscope_usage_free(taken(moonscope_usage_take(L)));
  if (includes(chosen, "cover")) moonscope_coverage_free(taken(moonscope_coverage_take(L)));
  if (includes(chosen, "profile")) moonscope_profile_free(taken(moonscope_profile_take()));
  if (includes(chosen, "trace")) moonscope_trace_free(taken(moonscope_timeline_take(tl)));
  lua_close(L);
  return 0;
}
