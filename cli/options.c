#include "cli/options.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli/message.h"

bool ms_read_count(const char *text, size_t *count) {
  char *end;
  *count = strtoul(text, &end, 10);
  return isdigit((unsigned char)*text) && *end == '\0';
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
  bool is_count = ms_read_count(value, &options->top);
  if (!is_count) ms_complain("--top takes a number of rows, not '%s'", value);
  if (options->top == 0) options->top = SIZE_MAX;
  return is_count;
}

static bool set_annotate(ms_options *options, const char *value) {
  (void)value;
  return options->annotate = true;
}

const ms_option ms_output_option = {"output", 'o', "FILE",
                                    "Write the report to FILE, or - for stdout", set_output};
const ms_option ms_format_option = {"format", 0, "NAME", NULL, set_format};
const ms_option ms_save_option = {"save", 0, "FILE", "Keep the recording in FILE (.mscope)",
                                  set_save};
const ms_option ms_top_option = {"top", 0, "N", "Show N rows in each table, or with 0, all",
                                 set_top};
const ms_option ms_annotate_option = {"annotate", 0, NULL, "Also list the code, with its counts",
                                      set_annotate};
