#include "cli/options.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/message.h"
#include "report/profile_figures.h"

// Whether `text` is all digits.
static bool read_count(const char *text, size_t *count) {
  char *end;
  *count = strtoul(text, &end, 10);
  return isdigit((unsigned char)*text) && *end == '\0';
}

bool ms_read_within(const char *option, const char *text, size_t least, size_t most,
                    size_t *count) {
  if (read_count(text, count) && *count >= least && *count <= most) return true;
  ms_complain("%s takes a number from %zu to %zu, not '%s'", option, least, most, text);
  return false;
}

bool ms_read_limit(const char *text, ms_limit *limit) {
  char *end;
  *limit = (ms_limit){text, strtod(text, &end)};
  return end > text && end == text + strspn(text, "0123456789.") &&
         (!*end || strcmp(end, "%") == 0);
}

static const char *path_of(const char *value) {
  return strcmp(value, "-") == 0 ? "/dev/stdout" : value;
}

static bool set_output(ms_options *options, const char *value) {
  options->output = path_of(value);
  return true;
}

static bool set_save(ms_options *options, const char *value) {
  options->save = path_of(value);
  return true;
}

static bool set_format(ms_options *options, const char *value) {
  options->format_name = value;
  return true;
}

static bool set_top(ms_options *options, const char *value) {
  bool is_count = read_count(value, &options->top);
  if (!is_count) ms_complain("--top takes a number of rows, not '%s'", value);
  if (options->top == 0) options->top = SIZE_MAX;
  return is_count;
}

static bool set_annotate(ms_options *options, const char *value) {
  (void)value;
  return options->annotate = true;
}

static bool set_repeatable(ms_options *options, const char *value) {
  (void)value;
  return options->repeatable = true;
}

// Names have no "./" before them, and folders no "/" after them.
static bool add_glob(ms_options *options, const ms_glob **list, const char *value) {
  ms_text pattern = ms_text_of(value);
  while (strncmp(pattern.data, "./", 2) == 0) pattern = ms_text_after(pattern, 2);
  while (pattern.size > 1 && pattern.data[pattern.size - 1] == '/') pattern.size--;
  if (*value && (pattern.size == 0 || strcmp(pattern.data, ".") == 0))
    pattern = ms_text_of("[!/]*.lua");
  ms_glob *glob = ms_arena_take(&options->arena, sizeof *glob);
  const char *copy = ms_arena_copy(&options->arena, pattern.data, pattern.size);
  if (!glob || !copy || !*value) {
    ms_complain("%s", *value ? strerror(ENOMEM) : "a glob cannot be empty");
    return false;
  }
  *glob = (ms_glob){copy, *list};
  *list = glob;
  return true;
}

static bool set_include(ms_options *options, const char *value) {
  return add_glob(options, &options->include, value);
}

static bool set_exclude(ms_options *options, const char *value) {
  return add_glob(options, &options->exclude, value);
}

static bool set_fail_under(ms_options *options, const char *value) {
  if (ms_read_limit(value, &options->fail_under) && options->fail_under.percent <= 100) return true;
  ms_complain("--fail-under takes a percentage from 0 to 100, not '%s'", value);
  return false;
}

static bool set_mode(ms_options *options, const char *value) {
  options->mode_name = value;
  for (options->mode = 0; ms_mode_names[options->mode]; options->mode++)
    if (strcmp(value, ms_mode_names[options->mode]) == 0) return true;
  ms_complain("--mode takes cpu, wall or alloc, not '%s'", value);
  return false;
}

const ms_option ms_mode_option = {"mode", 0, "NAME", "Which profile: cpu, wall or alloc", set_mode};
const ms_option ms_output_option = {"output", 'o', "FILE",
                                    "Write the report to FILE, or - for stdout", set_output};
const ms_option ms_format_option = {"format", 0, "NAME", NULL, set_format};
const ms_option ms_save_option = {"save", 0, "FILE", "Keep the recording in FILE (.mscope)",
                                  set_save};
const ms_option ms_top_option = {"top", 0, "N", "Show N rows in each table, or with 0, all",
                                 set_top};
const ms_option ms_annotate_option = {"annotate", 0, NULL, "Also list the code, with its counts",
                                      set_annotate};
const ms_option ms_repeatable_option = {
    "repeatable", 0, NULL, "Fix seeds and addresses, so that runs count alike", set_repeatable};
const ms_option ms_include_option = {
    "include", 0, "GLOB", "List what matches, loaded or not; * matches / too", set_include};
const ms_option ms_exclude_option = {"exclude", 0, "GLOB", "Leave out what matches", set_exclude};
const ms_option ms_fail_under_option = {
    "fail-under", 0, "PCT", "Exit with 1 if under PCT percent of lines ran", set_fail_under};
