#include "report/annotate.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "recording/map.h"
#include "recording/number.h"
#include "report/bytecode.h"
#include "report/draft.h"

typedef struct counted_function {
  ms_code code;
  const uint64_t *counts; // By pc, and the calls at 0.
  uint64_t total;
} counted_function;

// One source on its way out.
typedef struct listing {
  FILE *out;
  const ms_report *report;
  const ms_named_source *source;
  ms_arena arena;
  counted_function *functions;
  ms_map line_counts;
  uint64_t total;
  int count_width, line_width, pc_width;
  ms_draft draft;
  ms_disassembler disassembler;
} listing;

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
  list->line_width = ms_column_width(last_line, "Line");
  list->pc_width = ms_column_width(last_pc, "PC");
}

static void draft_amount(listing *list, const char *before, uint64_t count, const char *noun) {
  fprintf(list->draft.line, "%s%s %s%s", before, ms_number_of(count).digits, noun,
          ms_plural(count));
}

static size_t draft_margin(listing *list, uint64_t count, unsigned line) {
  return fprintf(list->draft.line, "%*s  %*u  ", list->count_width,
                 count ? ms_number_of(count).digits : "", list->line_width, line);
}

static void list_lines(listing *list) {
  ms_lines lines = ms_lines_of(list->source->source);
  fprintf(list->draft.line, "%*s  %*s", list->count_width, "Count", list->line_width, "Line");
  ms_draft_show(&list->draft, MS_FAINT, 0);
  for (ms_text line; ms_lines_next(&lines, &line);) {
    size_t margin =
        draft_margin(list, ms_map_count(&list->line_counts, lines.number), lines.number);
    ms_draft_add(&list->draft, line);
    ms_draft_show(&list->draft, MS_PLAIN, margin);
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
    ms_draft_add(&list->draft, name);
    fputs(" (", list->draft.line);
  }
  ms_draft_add_place(&list->draft, list->source, function->line);
  draft_amount(list, is_anonymous ? ": " : "): ", counted->total, "instruction");
  draft_amount(list, " in ", counted->counts[0], "call");
  ms_draft_show(&list->draft, MS_BOLD, 0);
  fprintf(list->draft.line, "%*s  %*s  %*s", list->count_width, "Count", list->line_width, "Line",
          list->pc_width, "PC");
  ms_draft_show(&list->draft, MS_FAINT, 0);

  ms_disassembler_start(&list->disassembler, code, list->report->recording->opcodes);
  for (size_t pc = 1; pc <= code->n_instructions; pc++) {
    size_t margin = draft_margin(list, counted->counts[pc], code->instructions[pc].line);
    margin += fprintf(list->draft.line, "%*zu  ", list->pc_width, pc);
    ms_draft_add(&list->draft, ms_disassemble(&list->disassembler, pc));
    ms_draft_show(&list->draft, counted->counts[pc] ? MS_PLAIN : MS_FAINT, margin);
  }
}

static int list_source(listing *list) {
  int error = count_source(list);
  if (error || list->total == 0) return error;
  choose_widths(list);
  const Ms__Source *source = list->source->source;
  fputc('\n', list->out);
  ms_draft_add_place(&list->draft, list->source, 0);
  draft_amount(list, ": ", list->total, "instruction");
  if (source->text.len == 0) fputs(", no source text", list->draft.line);
  ms_draft_show(&list->draft, MS_BOLD, 0);
  if (source->text.len > 0) list_lines(list);
  for (size_t i = 0; i < source->n_functions; i++)
    if (list->functions[i].total > 0) list_bytecode(list, &list->functions[i]);
  return list->arena.failed ? ENOMEM : 0;
}

int ms_annotate(FILE *out, const ms_report *report) {
  listing list = {.out = out, .report = report};
  if (!ms_draft_open(&list.draft, out, report)) return ENOMEM;
  ms_arena names = {0};
  const ms_named_source *sources = ms_name_sources(report->recording, &names);
  int error = sources ? 0 : ENOMEM;
  for (size_t i = 0; !error && i < report->recording->n_sources; i++) {
    list.source = &sources[i];
    error = list_source(&list);
  }
  ms_arena_free(&list.arena);
  ms_arena_free(&names);
  return ms_draft_close(&list.draft) ? error : ENOMEM;
}
