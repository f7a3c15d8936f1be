// The process is killed at each step of saving over an earlier file, even half way through a write.
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/recording/sample.h"
#include "tests/tracepoints/fixture.h"

ssize_t __real_write(int fd, const void *data, size_t size);
int __real_fdatasync(int fd);
int __real_renameat(int old_folder, const char *old_name, int new_folder, const char *new_name);

static int steps_left = -1, killer;

static void step(void) {
  if (steps_left >= 0 && steps_left-- == 0) raise(killer);
}

ssize_t __wrap_write(int fd, const void *data, size_t size) {
  step();
  return __real_write(fd, data, steps_left >= 0 && size > 4096 ? size / 2 : size);
}

int __wrap_fdatasync(int fd) {
  step();
  return __real_fdatasync(fd);
}

int __wrap_renameat(int old_folder, const char *old_name, int new_folder, const char *new_name) {
  step();
  return __real_renameat(old_folder, old_name, new_folder, new_name);
}

// Returns whether the signal came before the save was done.
static bool is_killed_while_saving(lua_State *L, int steps) {
  pid_t child = fork();
  if (child == 0) {
    signal(SIGTERM, SIG_DFL);
    steps_left = steps;
    _exit(moonscope_save(L, "run.mscope"));
  }
  int status;
  ck_assert_int_eq(waitpid(child, &status, 0), child);
  ck_assert(status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == killer));
  return status != 0;
}

static lua_State *state_with_counts(void) {
  lua_State *L = open_libraries(luaL_newstate());
  run_chunk(L, "function read(path) local f <close> = io.open(path) return f:read('a') end\n"
               "function write(path, text) io.open(path, 'w'):write(text):close() end\n"
               "ms.USAGE_ANALYSIS_INSN_START()\n"
               "load(('x = 1\\n'):rep(1000))()\n"
               "ms.USAGE_ANALYSIS_INSN_STOP()\n"
               "ms.save('run.mscope')\n"
               "Whole = read('run.mscope')\n"
               "write('run.mscope', 'earlier')");
  return L;
}

START_TEST(sigkill_leaves_the_earlier_file) {
  killer = SIGKILL;
  lua_State *L = state_with_counts();
  int steps = 0;
  for (; is_killed_while_saving(L, steps); steps++)
    run_chunk(L, "assert(read('run.mscope') == 'earlier')");
  ck_assert_int_gt(steps, 4);
  run_chunk(L, "assert(read('run.mscope') == Whole)");
  lua_close(L);
}

START_TEST(sigterm_waits_for_the_whole_file_and_leaves_no_other) {
  killer = SIGTERM;
  lua_State *L = state_with_counts();
  int steps = 0;
  for (; is_killed_while_saving(L, steps); steps++)
    run_chunk(L, "assert(read('run.mscope') == Whole)\n"
                 "local listing <close> = io.popen('ls -A')\n"
                 "assert(listing:read('a') == 'run.mscope\\n')\n"
                 "write('run.mscope', 'earlier')");
  ck_assert_int_gt(steps, 4);
  lua_close(L);
}

void ms_add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, enter_scratch, leave_scratch);
  tcase_add_test(tests, sigkill_leaves_the_earlier_file);
  tcase_add_test(tests, sigterm_waits_for_the_whole_file_and_leaves_no_other);
}
