#include "tests/profiler/fixture.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { PATIENCE_SECONDS = 60 };

static double thread_time(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void spin(double seconds) {
  for (double end = thread_time() + seconds; thread_time() < end;) continue;
}

lua_State *new_state(void) {
  lua_State *L = open_libraries(luaL_newstate());
  run_chunk(L, "function spin(seconds) for _ = 0, 50 + seconds * 1e7 do local _ = {} end end");
  return L;
}

void start_profiler(int mode) {
  moonscope_profile_options options = {.size = sizeof options, .mode = mode};
  if (mode == MOONSCOPE_PROFILE_ALLOC) {
    options.interval = 1024;
  } else {
    options.hz = MOONSCOPE_MAX_HZ;
  }
  ck_assert_pstr_eq(moonscope_profiler_start(&options), NULL);
}

moonscope_profile_total profile_totals(void) {
  moonscope_profile *profile = moonscope_profile_take();
  ck_assert_ptr_nonnull(profile);
  moonscope_profile_total totals;
  moonscope_profile_totals(profile, &totals);
  moonscope_profile_free(profile);
  return totals;
}

moonscope_weight weight_under(const char *name) {
  moonscope_profile *profile = moonscope_profile_take();
  ck_assert_ptr_nonnull(profile);
  moonscope_weight weight = {0};
  moonscope_profile_row row;
  for (size_t index = 0; moonscope_profile_function(profile, index, &row); index++)
    if (strcmp(row.function.name, name) == 0) weight = row.total;
  moonscope_profile_free(profile);
  return weight;
}

void work_until_sampled(lua_State *L, const char *name) {
  char chunk[256];
  snprintf(chunk, sizeof chunk, "local function %s() spin(0.002) end %s()", name, name);
  for (time_t end = time(NULL) + PATIENCE_SECONDS; weight_under(name).samples == 0;) {
    ck_assert_msg(time(NULL) < end, "%s was never sampled", name);
    run_chunk(L, chunk);
  }
}

pthread_t start_thread(void *(*run)(void *), void *data) {
  pthread_t thread;
  ck_assert_int_eq(pthread_create(&thread, NULL, run, data), 0);
  return thread;
}

void join_thread(pthread_t thread) {
  ck_assert_int_eq(pthread_join(thread, NULL), 0);
}
