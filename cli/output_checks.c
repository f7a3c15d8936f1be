#include "cli/output_checks.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/message.h"
#include "recording/output.h"
#include "recording/path.h"

int ms_complain_of_output(const char *path, int error) {
  if (error) ms_complain("cannot write %s: %s", *path ? path : "''", strerror(error));
  return error;
}

bool ms_check_spares(const char *path, const char *input, const char *role) {
  if (!path || !input || !ms_output_would_replace(path, input)) return true;
  ms_complain("will not write %s: it is %s", path, role);
  return false;
}

static bool check_is_no_recording(const char *path) {
  if (!path || strcasecmp(strrchr(path, '.') ?: "", ".mscope") != 0) return true;
  ms_complain("-o writes a report; to keep a recording, use --save %s", path);
  return false;
}

// An option whose value was forgotten takes the script's name.
static bool check_is_no_source(const char *path) {
  if (!path || !ms_is_lua_name(ms_text_of(path))) return true;
  ms_complain("will not write %s: it is named as Lua source", path);
  return false;
}

int ms_check_outputs(const ms_options *options, const char *input, const char *role) {
  if (!check_is_no_recording(options->output) || !ms_check_spares(options->output, input, role) ||
      !ms_check_spares(options->save, input, role) ||
      !ms_check_spares(options->output, options->save, "given to both -o and --save") ||
      !check_is_no_source(options->output) || !check_is_no_source(options->save))
    return MS_EXIT_USAGE;
  const char *paths[] = {options->output, options->save};
  for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
    if (paths[i] && ms_complain_of_output(paths[i], ms_output_check(paths[i]))) return EXIT_FAILURE;
  return 0;
}

static bool differ_only_in_digits(const char *a, const char *b) {
  for (;; a++, b++) {
    while (isdigit((unsigned char)*a)) a++;
    while (isdigit((unsigned char)*b)) b++;
    if (*a != *b || !*a) return *a == *b;
  }
}

// In `--save shard-*.mscope`, an option whose value was forgotten takes the first shard's name.
static bool check_is_no_shard(const char *path, const char **inputs) {
  if (!path || access(path, F_OK) != 0 || !differ_only_in_digits(path, inputs[0])) return true;
  for (; *inputs; inputs++)
    if (ms_output_would_replace(path, *inputs)) return true;
  ms_complain("will not replace %s: it is named like the recordings, and is not among them", path);
  return false;
}

int ms_check_outputs_of_recordings(const ms_options *options) {
  if (!check_is_no_shard(options->save, options->operands)) return MS_EXIT_USAGE;
  for (const char **path = options->operands; *path; path++)
    if (!ms_check_spares(options->output, *path, "one of the recordings")) return MS_EXIT_USAGE;
  return ms_check_outputs(options, NULL, NULL);
}
