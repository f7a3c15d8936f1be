// A C host that counts what one Lua chunk does.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <lauxlib.h>
#include <lualib.h>
#include <moonscope.h>

int main(void) {
  lua_State *L = luaL_newstate();
  if (!L) return EXIT_FAILURE;
  luaL_openlibs(L);

  moonscope_counters_start(L, MOONSCOPE_ALL_COUNTERS);
  bool failed = luaL_dostring(L, "local sum = 0 for i = 1, 100 do sum = sum + i end");
  moonscope_counters_stop(L, MOONSCOPE_ALL_COUNTERS);
  if (failed) fprintf(stderr, "%s\n", lua_tostring(L, -1));

  moonscope_usage *usage = moonscope_usage_take(L);
  lua_close(L);
  if (!usage) return EXIT_FAILURE;
  printf("%" PRIu64 " instructions\n", moonscope_usage_instructions(usage));
  moonscope_insn row;
  for (size_t index = 0; moonscope_usage_insn(usage, index, &row); index++)
    printf("%-10s %" PRIu64 "\n", row.opcode, row.count);
  moonscope_usage_free(usage);
  return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
