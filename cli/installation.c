#include "cli/installation.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cli/message.h"
#include "recording/text.h"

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
