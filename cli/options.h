// What a command is given, and the options that more than one command has.
#ifndef MS_CLI_OPTIONS_H
#define MS_CLI_OPTIONS_H

#include "recording/arena.h"
#include "report/format.h"
#include "report/selection.h"

typedef struct ms_limit {
  const char *text; // NULL if not given.
  double percent;
} ms_limit;

typedef struct ms_options {
  const char *output, *save; // NULL if not given.
  const char *format_name;
  const ms_format *format;
  size_t top, rounds; // 0 if not given.
  bool annotate, repeatable;
  const ms_glob *include, *exclude;
  ms_limit fail_under, fail_over;
  const char *mode_name; // NULL if not given.
  Ms__ProfileMode mode;
  int toggle_signal; // These seven are 0 if not given.
  size_t hz, interval, capacity;
  uint64_t min_duration, keep_over;
  double keep_percentile;
  const char **operands; // At least one, and then NULL.
  bool is_any_command;   // The operands came after "--".
  ms_arena arena;
} ms_options;

typedef struct ms_option {
  const char *name;
  char letter;
  const char *value_name; // NULL for a switch.
  const char *help;       // NULL for --format, whose choices depend on the command.
  // Complains and returns false if the value, which lasts as long as the options, is bad.
  bool (*set)(ms_options *options, const char *value);
} ms_option;

extern const ms_option ms_output_option, ms_format_option, ms_save_option, ms_top_option,
    ms_annotate_option, ms_repeatable_option, ms_include_option, ms_exclude_option,
    ms_fail_under_option, ms_mode_option;

// Reads an option's number. Complains and returns false if it is not from `least` to `most`.
bool ms_read_within(const char *option, const char *text, size_t least, size_t most, size_t *count);

// Whether `text` is a percentage, such as "80", "2.5" or "2.5%".
bool ms_read_limit(const char *text, ms_limit *limit);

#endif
