#include "recording/disabled.h"

#include <string.h>

#define LABEL "luacov:"

// Just enough of Lua's lexer to tell a short comment from strings and long comments.
typedef struct scanner {
  const char *at, *end; // The rest of the line.
  char quote;           // Of the short string that is open, or 0.
  size_t bracket_size;  // Of the long string or comment that is open: 2 for "[[", or 0.
  bool is_disabled;
} scanner;

static bool take(scanner *s, const char *word) {
  size_t size = strlen(word);
  if ((size_t)(s->end - s->at) < size || memcmp(s->at, word, size) != 0) return false;
  s->at += size;
  return true;
}

static void skip_blanks(scanner *s) {
  while (take(s, " ") || take(s, "\t") || take(s, "\v") || take(s, "\f")) continue;
}

// The size of the long bracket that starts here, or 0.
static size_t measure_bracket(const scanner *s, char bracket) {
  if (s->at == s->end || *s->at != bracket) return 0;
  const char *last = s->at + 1;
  while (last < s->end && *last == '=') last++;
  return last < s->end && *last == bracket ? (size_t)(last + 1 - s->at) : 0;
}

static void read_short_comment(scanner *s) {
  skip_blanks(s);
  if (take(s, LABEL)) {
    skip_blanks(s);
    bool disables = take(s, "disable"), is_known = disables || take(s, "enable");
    skip_blanks(s);
    if (is_known && s->at == s->end) s->is_disabled = disables;
  }
  s->at = s->end;
}

static void step_in_code(scanner *s) {
  bool is_comment = take(s, "--");
  s->bracket_size = measure_bracket(s, '[');
  if (s->bracket_size) {
    s->at += s->bracket_size;
  } else if (is_comment) {
    read_short_comment(s);
  } else {
    if (*s->at == '"' || *s->at == '\'') s->quote = *s->at;
    s->at++;
  }
}

static void step_in_quotes(scanner *s) {
  char next = *s->at++;
  if (next == s->quote) s->quote = 0;
  if (next == '\\' && s->at < s->end) s->at++;
}

static void step_in_brackets(scanner *s) {
  bool closes = measure_bracket(s, ']') == s->bracket_size;
  s->at += closes ? s->bracket_size : 1;
  if (closes) s->bracket_size = 0;
}

static void scan_line(scanner *s, ms_text line) {
  s->at = line.data;
  s->end = line.data + line.size;
  while (s->at < s->end) {
    if (s->quote)
      step_in_quotes(s);
    else if (s->bracket_size)
      step_in_brackets(s);
    else
      step_in_code(s);
  }
}

ms_disabled_lines ms_find_disabled_lines(const Ms__Source *source, ms_arena *arena) {
  ms_text text = ms_text_of_bytes(source->text), line;
  if (!memmem(text.data, text.size, LABEL, strlen(LABEL))) return (ms_disabled_lines){0};
  size_t size = text.size + 1; // No line is shorter than a byte.
  bool *by_line = ms_arena_array(arena, size, sizeof *by_line);
  if (!by_line) return (ms_disabled_lines){0};
  scanner s = {0};
  for (ms_lines lines = ms_lines_of(source); ms_lines_next(&lines, &line);) {
    scan_line(&s, line);
    by_line[lines.number] = s.is_disabled;
  }
  return (ms_disabled_lines){by_line, size};
}
