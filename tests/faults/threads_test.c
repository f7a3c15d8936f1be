// Eight OS threads, each with states of its own and every instrument on. burst.lua checks that no
// state's figures take in another's work.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "tests/tracepoints/fixture.h"

enum { N_THREADS = 8, STATES_PER_THREAD = 3 };

static const char work[] = "local burst, path = dofile('faults/burst.lua'), os.tmpname()\n"
                           "for _ = 1, 4 do burst(path) end\n"
                           "os.remove(path)";

static pthread_barrier_t start;

// Returns NULL, or an error for the caller to free.
static void *run_states(void *unused) {
  (void)unused;
  pthread_barrier_wait(&start);
  char *error = NULL;
  for (int round = 0; !error && round < STATES_PER_THREAD; round++) {
    lua_State *L = luaL_newstate();
    if (!L) abort();
    luaL_openlibs(L);
    moonscope_preload(L);
    if (luaL_dostring(L, work) && !(error = strdup(lua_tostring(L, -1)))) abort();
    lua_close(L);
  }
  return error;
}

START_TEST(each_state_keeps_its_own_figures) {
  pthread_t threads[N_THREADS];
  void *errors[N_THREADS];
  ck_assert_int_eq(pthread_barrier_init(&start, NULL, N_THREADS), 0);
  for (int index = 0; index < N_THREADS; index++)
    ck_assert_int_eq(pthread_create(&threads[index], NULL, run_states, NULL), 0);
  for (int index = 0; index < N_THREADS; index++)
    ck_assert_int_eq(pthread_join(threads[index], &errors[index]), 0);
  moonscope_profiler_stop();
  for (int index = 0; index < N_THREADS; index++) ck_assert_pstr_eq(errors[index], NULL);
}

void ms_add_tests(TCase *tests) {
  tcase_add_test(tests, each_state_keeps_its_own_figures);
}
