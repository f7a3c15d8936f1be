#include "report/annotate.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "recording/map.h"
#include "recording/source.h"
#include "recording/table.h"
#include "report/bytecode.h"

enum { MIN_WRAPPED_WIDTH = 16 };

typedef struct counted_function {
  ms_code code;
  const uint64_t *counts; // By pc, and the calls at 0.
  uint64_t total;
} counted_function;

// One source on its way out.
typedef struct listing {
  FILE *out;
  const ms_report *report;
  size_t width;
  const ms_named_source *source;
  ms_arena arena;
  counted_function *functions;
  ms_map line_counts;
  uint64_t total;
  int count_width, line_width, pc_width;
  // Each line is put together here before it is shown.
  FILE *draft;
  char *draft_text;
  size_t draft_size;
} listing;

static int digits(uint64_t number) {
  return snprintf(NULL, 0, "%llu", (unsigned long long)number);
}

static int count_function(listing *list, const Ms__Function *function, counted_function *counted) {
  ms_code *code = &counted->code;
  int error = ms_code_decode(code, function, list->report->recording->n_opcodes, &list->arena);
  if (error) return error;
  counted->counts = ms_code_counts(code, MS__KIND__KIND_INSN, &list->arena);
  if (!counted->counts) return ENOMEM;
  for (size_t pc = 1; pc <= code->n_instructions; pc++) {
    ms_map_entry *line = ms_map_at(&list->line_counts, &list->arena, code->instructions[pc].line);
    if (!line) return ENOMEM;
    line->count = ms_add_counts(line->count, counted->counts[pc]);
    counted->total = ms_add_counts(counted->total, counted->counts[pc]);
  }
  list->total = ms_add_counts(list->total, counted->total);
  return 0;
}

static int count_source(listing *list) {
  const Ms__Source *source = list->source->source;
  ms_arena_reset(&list->arena);
  list->line_counts = (ms_map){0};
  list->total = 0;
  list->functions = ms_arena_array(&list->arena, source->n_functions, sizeof *list->functions);
  int error = list->functions ? 0 : ENOMEM;
  for (size_t i = 0; !error && i < source->n_functions; i++)
    error = count_function(list, source->functions[i], &list->functions[i]);
  return error;
}

static void choose_widths(listing *list) {
  ms_lines lines = ms_lines_of(list->source->source);
  for (ms_text line; ms_lines_next(&lines, &line);) continue;
  uint64_t last_line = lines.number, last_pc = 0, largest = 0;
  for (size_t i = 0; i < list->line_counts.size; i++) {
    last_line = MAX(last_line, list->line_counts.entries[i].key);
    largest = MAX(largest, list->line_counts.entries[i].count);
  }
  for (size_t i = 0; i < list->source->source->n_functions; i++)
    last_pc = MAX(last_pc, list->functions[i].code.n_instructions);
  list->count_width = (int)MAX(strlen(ms_number_of(largest).digits), strlen("Count"));
  list->line_width = MAX(digits(last_line), (int)strlen("Line"));
  list->pc_width = MAX(digits(last_pc), (int)strlen("PC"));
}

// Shows the draft and empties it. Its first `margin` bytes are numbers, which wrapped text avoids
// if there is room.
static void show_draft(listing *list, ms_look look, size_t margin) {
  fflush(list->draft);
  ms_text text = {list->draft_text, list->draft_size};
  while (text.size > 0 && text.data[text.size - 1] == ' ') text.size--;
  if (margin > text.size || margin + MIN_WRAPPED_WIDTH > list->width) margin = 0;
  if (look != MS_PLAIN) fputs(ms_look_code(list->report->style, look), list->out);
  fwrite(text.data, 1, margin, list->out);
  ms_text_show_wrapped(list->out, ms_text_after(text, margin), margin, list->width);
  if (look != MS_PLAIN) fputs(ms_look_code(list->report->style, MS_PLAIN), list->out);
  fputc('\n', list->out);
  fseek(list->draft, 0, SEEK_SET);
}

static void draft_text(listing *list, ms_text text) {
  fwrite(text.data, 1, text.size, list->draft);
}

static void draft_place(listing *list, unsigned line) {
  char suffix[MS_PLACE_SUFFIX_SIZE];
  ms_place_suffix(suffix, list->source->variant, line);
  draft_text(list, list->source->name);
  fputs(suffix, list->draft);
}

static void draft_amount(listing *list, const char *before, uint64_t count, const char *noun) {
  fprintf(list->draft, "%s%s %s%s", before, ms_number_of(count).digits, noun, ms_plural(count));
}

static size_t draft_margin(listing *list, uint64_t count, unsigned line) {
  return fprintf(list->draft, "%*s  %*u  ", list->count_width,
                 count ? ms_number_of(count).digits : "", list->line_width, line);
}

static void list_lines(listing *list) {
  ms_lines lines = ms_lines_of(list->source->source);
  fprintf(list->draft, "%*s  %*s", list->count_width, "Count", list->line_width, "Line");
  show_draft(list, MS_FAINT, 0);
  for (ms_text line; ms_lines_next(&lines, &line);) {
    size_t margin =
        draft_margin(list, ms_map_count(&list->line_counts, lines.number), lines.number);
    draft_text(list, line);
    show_draft(list, MS_PLAIN, margin);
  }
}

static void list_bytecode(listing *list, const counted_function *counted) {
  const ms_code *code = &counted->code;
  const Ms__Function *function = code->function;
  ms_text name = ms_name_function(function, list->source->name, &list->arena);
  if (!name.data) return;
  bool is_anonymous = function->name.len == 0 && function->ordinal > 0;
  fputc('\n', list->out);
  if (!is_anonymous) {
    draft_text(list, name);
    fputs(" (", list->draft);
  }
  draft_place(list, function->line);
  draft_amount(list, is_anonymous ? ": " : "): ", counted->total, "instruction");
  draft_amount(list, " in ", counted->counts[0], "call");
  show_draft(list, MS_BOLD, 0);
  fprintf(list->draft, "%*s  %*s  %*s", list->count_width, "Count", list->line_width, "Line",
          list->pc_width, "PC");
  show_draft(list, MS_FAINT, 0);

  ms_disassembler disassembler = {.code = code, .opcodes = list->report->recording->opcodes};
  for (size_t pc = 1; pc <= code->n_instructions; pc++) {
    size_t margin = draft_margin(list, counted->counts[pc], code->instructions[pc].line);
    margin += fprintf(list->draft, "%*zu  ", list->pc_width, pc);
    ms_disassemble(&disassembler, pc, list->draft);
    show_draft(list, counted->counts[pc] ? MS_PLAIN : MS_FAINT, margin);
  }
}

static int list_source(listing *list) {
  int error = count_source(list);
  if (error || list->total == 0) return error;
  choose_widths(list);
  const Ms__Source *source = list->source->source;
  fputc('\n', list->out);
  draft_place(list, 0);
  draft_amount(list, ": ", list->total, "instruction");
  if (source->text.len == 0) fputs(", no source text", list->draft);
  show_draft(list, MS_BOLD, 0);
  if (source->text.len > 0) list_lines(list);
  for (size_t i = 0; i < source->n_functions; i++)
    if (list->functions[i].total > 0) list_bytecode(list, &list->functions[i]);
  return list->arena.failed || ferror(list->draft) ? ENOMEM : 0;
}

int ms_annotate(FILE *out, const ms_report *report) {
  listing list = {.out = out, .report = report, .width = ms_wrapping_width(report)};
  list.draft = open_memstream(&list.draft_text, &list.draft_size);
  if (!list.draft) return ENOMEM;
  ms_arena names = {0};
  const ms_named_source *sources = ms_name_sources(report->recording, &names);
  int error = sources ? 0 : ENOMEM;
  for (size_t i = 0; !error && i < report->recording->n_sources; i++) {
    list.source = &sources[i];
    error = list_source(&list);
  }
  fclose(list.draft);
  free(list.draft_text);
  ms_arena_free(&list.arena);
  ms_arena_free(&names);
  return error;
}
