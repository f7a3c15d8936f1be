#include "report/callgrind.h"

#include <errno.h>
#include <inttypes.h>

#include "recording/code.h"
#include "recording/showing.h"
#include "recording/source.h"
#include "report/names.h"

typedef struct writer {
  FILE *out;
  size_t n_opcodes, n_files, n_functions;
  uint64_t total;
  const ms_named_source *source;
  bool has_named_source;
  ms_names names; // Of the source's functions.
  ms_arena scratch;
} writer;

// With a number before it, a name may itself start with a parenthesis. It may not be blank.
static void write_name(FILE *out, const char *key, size_t number, ms_text name) {
  fprintf(out, "%s=(%zu) ", key, number);
  if (name.size == 0 || *name.data == ' ' || *name.data == '\t') fputc('?', out);
  ms_text_show(out, name);
  fputc('\n', out);
}

static void write_heading(writer *w, const Ms__Function *function) {
  fputc('\n', w->out);
  if (!w->has_named_source)
    write_name(w->out, "fl", ++w->n_files, ms_name_place(w->source, 0, &w->scratch));
  w->has_named_source = true;
  ms_text name = ms_name_function(function, w->source->name, &w->scratch);
  if (name.data) write_name(w->out, "fn", ++w->n_functions, ms_unique_name(&w->names, name));
}

static int write_function(writer *w, const Ms__Function *function) {
  ms_arena_reset(&w->scratch);
  ms_code code;
  int error = ms_code_decode(&code, function, w->n_opcodes, &w->scratch);
  if (error) return error;
  const uint64_t *counts = ms_code_counts(&code, MS__KIND__KIND_INSN, &w->scratch);
  ms_map lines = {0};
  for (size_t pc = 1; counts && pc <= code.n_instructions; pc++) {
    if (counts[pc] == 0) continue;
    ms_map_entry *line = ms_map_at(&lines, &w->scratch, code.instructions[pc].line);
    if (line) line->count = ms_add_counts(line->count, counts[pc]);
  }
  if (lines.size > 0) write_heading(w, function);
  for (size_t i = 0; i < lines.size; i++) {
    fprintf(w->out, "%" PRIu64 " %" PRIu64 "\n", lines.entries[i].key, lines.entries[i].count);
    w->total = ms_add_counts(w->total, lines.entries[i].count);
  }
  return w->scratch.failed ? ENOMEM : 0;
}

static int write_source(writer *w, const ms_named_source *source) {
  w->source = source;
  w->has_named_source = false;
  int error = 0;
  for (size_t i = 0; !error && i < source->source->n_functions; i++)
    error = write_function(w, source->source->functions[i]);
  return ms_forget_names(&w->names) ? error : ENOMEM;
}

int ms_callgrind_write(FILE *out, const ms_report *report) {
  fputs("# callgrind format\n"
        "version: 1\n"
        "creator: moonscope " MS_VERSION "\n"
        "positions: line\n"
        "events: Instructions\n",
        out);
  writer w = {out, .n_opcodes = report->recording->n_opcodes};
  ms_arena arena = {0};
  const ms_named_source *sources = ms_name_sources(report->recording, &arena);
  int error = sources ? 0 : ENOMEM;
  for (size_t i = 0; !error && i < report->recording->n_sources; i++)
    error = write_source(&w, &sources[i]);
  fprintf(out, "\ntotals: %" PRIu64 "\n", w.total);
  ms_arena_free(&w.scratch);
  ms_arena_free(&arena);
  return error;
}
