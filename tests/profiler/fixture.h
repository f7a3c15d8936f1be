// What the C tests of the profiler share.
#ifndef MS_TESTS_PROFILER_FIXTURE_H
#define MS_TESTS_PROFILER_FIXTURE_H

#include <pthread.h>

#include "tests/tracepoints/fixture.h"

enum { N_MODES = MOONSCOPE_PROFILE_ALLOC + 1 };

// A state with the libraries, and `spin(seconds)`, which allocates for very roughly that long.
// It reads no CPU clock: a busy scheduler switches threads there, just before they are sampled.
lua_State *new_state(void);

void spin(double seconds);

// Starts a mode at a high rate.
void start_profiler(int mode);

moonscope_profile_total profile_totals(void);

// The total of the function with this name, or nothing if it has no samples.
moonscope_weight weight_under(const char *name);

// Spins in a Lua function with this name until it has a sample, however busy the machine is.
void work_until_sampled(lua_State *L, const char *name);

pthread_t start_thread(void *(*run)(void *), void *data);
void join_thread(pthread_t thread);

#endif
