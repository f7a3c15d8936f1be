// What workloads/splits.lua needs in order to time itself without the profiler, and on OS threads.

#include <lauxlib.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "include/moonscope.h"

enum { MAX_THREADS = 16 };

static double seconds_of(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int cpu(lua_State *L) {
  lua_pushnumber(L, seconds_of(CLOCK_THREAD_CPUTIME_ID));
  return 1;
}

static int wall(lua_State *L) {
  lua_pushnumber(L, seconds_of(CLOCK_MONOTONIC));
  return 1;
}

static int nap(lua_State *L) {
  struct timespec length = {.tv_nsec = (long)(luaL_checknumber(L, 1) * 1e9)};
  return nanosleep(&length, NULL) == 0 ? 0 : luaL_error(L, "the sleep failed");
}

static bool time_step(lua_State *L, moonscope_event *event, void *sum) {
  (void)L;
  double now = seconds_of(CLOCK_THREAD_CPUTIME_ID);
  *(double *)sum += moonscope_event_type_of(event) == MOONSCOPE_EVENT_GC_END ? now : -now;
  return false;
}

// Calls a function, and returns the CPU time that the collector took meanwhile.
static int in_collector(lua_State *L) {
  static double sum;
  moonscope_tracepoint *tp = moonscope_tracepoint_new(
      L, MOONSCOPE_EVENT_GC_BEGIN | MOONSCOPE_EVENT_GC_END, time_step, &sum);
  sum = 0;
  const char *refusal = moonscope_tracepoint_begin_with(L, tp, NULL);
  if (refusal) return luaL_error(L, "%s", refusal);
  lua_pushvalue(L, 1);
  lua_call(L, 0, 0);
  lua_pushnumber(L, sum);
  return 1;
}

typedef struct job {
  pthread_t thread;
  const char *chunk;
  double seconds;
} job;

static void *run_job(void *data) {
  job *own = data;
  lua_State *L = luaL_newstate();
  if (!L || luaL_loadstring(L, own->chunk) != LUA_OK) abort();
  double start = seconds_of(CLOCK_THREAD_CPUTIME_ID);
  lua_call(L, 0, 0);
  own->seconds = seconds_of(CLOCK_THREAD_CPUTIME_ID) - start;
  lua_close(L);
  return NULL;
}

// Runs each chunk in a bare state on a new OS thread, all at once. Returns their CPU times.
static int on_threads(lua_State *L) {
  job jobs[MAX_THREADS];
  int count = lua_gettop(L);
  luaL_argcheck(L, count <= MAX_THREADS, count, "too many threads");
  for (int index = 0; index < count; index++) jobs[index].chunk = luaL_checkstring(L, index + 1);
  for (int index = 0; index < count; index++)
    if (pthread_create(&jobs[index].thread, NULL, run_job, &jobs[index]) != 0) abort();
  for (int index = 0; index < count; index++) {
    pthread_join(jobs[index].thread, NULL);
    lua_pushnumber(L, jobs[index].seconds);
  }
  return count;
}

__attribute__((visibility("default"))) int luaopen_true_time(lua_State *L) {
  static const luaL_Reg functions[] = {{"cpu", cpu},
                                       {"wall", wall},
                                       {"nap", nap},
                                       {"in_collector", in_collector},
                                       {"on_threads", on_threads},
                                       {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
