#include "cli/installation.h"

#include <limits.h>
#include <paths.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/message.h"
#include "recording/path.h"

// The folder that holds the command.
static bool find_own_folder(char path[PATH_MAX]) {
  if (!realpath("/proc/self/exe", path)) return false;
  *strrchr(path, '/') = '\0';
  return true;
}

static size_t count_words(const char *const *words) {
  size_t count = 0;
  while (words && words[count]) count++;
  return count;
}

const char **ms_interpreter_command(const char *const *options, const char *const *operands,
                                    ms_arena *arena) {
  char folder[PATH_MAX];
  size_t n_options = count_words(options), n_operands = count_words(operands);
  const char **argv = ms_arena_array(arena, n_options + n_operands + 2, sizeof *argv);
  if (argv && find_own_folder(folder))
    argv[0] = ms_text_printf(arena, "%s/moonscope-lua", folder).data;
  if (!argv || !argv[0] || arena->failed) {
    ms_complain("cannot find moonscope-lua: %m");
    return NULL;
  }
  for (size_t i = 0; i < n_options; i++) argv[1 + i] = options[i];
  for (size_t i = 0; i < n_operands; i++) argv[1 + n_options + i] = operands[i];
  return argv;
}

// An empty entry in either list would stand for the working directory.
static bool put_first(const char *variable, const char *folder, const char *if_unset,
                      ms_arena *arena) {
  const char *rest = getenv(variable) ?: if_unset;
  const char *value = ms_text_printf(arena, "%s%s%s", folder, *rest ? ":" : "", rest).data;
  return !arena->failed && setenv(variable, value, true) == 0;
}

static bool stand_in(const char *prefix, ms_arena *arena) {
  const char *libraries = ms_text_printf(arena, "%s/lib/moonscope", prefix).data;
  const char *programs = ms_text_printf(arena, "%s/bin", libraries).data;
  const char *library = ms_text_printf(arena, "%s/liblua5.4.so.0", libraries).data;
  if (strpbrk(prefix, ":;"))
    ms_complain("cannot measure a command from %s: a search path cannot hold ':' or ';'", prefix);
  else if (access(library, R_OK) != 0)
    ms_complain("cannot find %s: %m", library);
  else if (!put_first("LD_LIBRARY_PATH", libraries, "", arena) ||
           !put_first("PATH", programs, _PATH_DEFPATH, arena))
    ms_complain("%m");
  else
    return true;
  return false;
}

bool ms_stand_in_for_lua(void) {
  char folder[PATH_MAX];
  if (!find_own_folder(folder)) {
    ms_complain("cannot find Moonscope's own folder: %m");
    return false;
  }
  folder[ms_path_parent(ms_text_of(folder)).size] = '\0';
  ms_arena arena = {0};
  bool is_done = stand_in(folder, &arena);
  ms_arena_free(&arena);
  return is_done;
}
