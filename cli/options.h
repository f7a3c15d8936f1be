// What a command is given, and the options that more than one command has.
#ifndef MS_CLI_OPTIONS_H
#define MS_CLI_OPTIONS_H

#include "recording/arena.h"
#include "report/format.h"

typedef struct ms_options {
  const char *output, *save; // NULL if not given.
  const char *format_name;
  const ms_format *format;
  size_t top, rounds; // 0 if not given.
  bool annotate;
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
    ms_annotate_option;

// Whether `text` is all digits.
bool ms_read_count(const char *text, size_t *count);

#endif
