// Runs the manual's C examples, which CMakeLists.txt takes from its pages.
#include <inttypes.h>
#include <lauxlib.h>
#include <lualib.h>
#include <moonscope.h>
#include <stdio.h>

#include "tests/support/check_main.h"

static void run_query(void) {}

START_TEST(the_timeline_example_records_its_span) {
  lua_State *L = luaL_newstate();
#include "timeline_example.inc"
  ck_assert_ptr_null(refusal);
  moonscope_trace *trace = moonscope_timeline_take(tl);
  moonscope_span_row row;
  ck_assert(moonscope_trace_span(trace, 0, &row));
  ck_assert_str_eq(row.kind, "span");
  ck_assert(!row.is_unfinished);
  ck_assert(!moonscope_trace_span(trace, 1, &row));
  moonscope_trace_free(trace);
  lua_close(L);
}

START_TEST(the_profiler_example_samples_its_call) {
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  ck_assert_int_eq(luaL_loadstring(L, "local t = os.clock() repeat until os.clock() > t + 0.2"),
                   LUA_OK);
#include "profiler_example.inc"
  ck_assert_ptr_null(refusal);
  moonscope_profiler_stop();
  profile = moonscope_profile_take();
  ck_assert(moonscope_profile_function(profile, 0, &row));
  ck_assert_uint_gt(row.self.amount, 0);
  moonscope_profile_free(profile);
  lua_close(L);
}

void ms_add_tests(TCase *tests) {
  tcase_add_test(tests, the_timeline_example_records_its_span);
  tcase_add_test(tests, the_profiler_example_samples_its_call);
}
