// One source's part of the page: its text, its bytecode with counts, and its coverage.
#include <errno.h>

#include "report/coverage_json.h"
#include "report/html/page.h"

typedef struct source_part {
  const Ms__Recording *recording;
  const ms_named_source *source;
  ms_disassembler *disassembler;
  ms_document doc;
  ms_arena arena, scratch; // The second is for one function.
  uint64_t instructions;
  // Most instructions read like some other, so each text is written once and then referred to.
  json_object *texts;
  ms_map text_numbers;
} source_part;

static uint64_t number_text(source_part *part, ms_text text) {
  ms_map_entry *entry = ms_map_at(&part->text_numbers, &part->arena, ms_text_hash(text, 0));
  if (!entry) return 0;
  if (entry->count++ == 0) ms_json_append_text(&part->doc, part->texts, text);
  return entry - part->text_numbers.entries;
}

static int add_function(source_part *part, json_object *list, const Ms__Function *function) {
  ms_arena_reset(&part->scratch);
  ms_code code;
  int error = ms_code_decode(&code, function, part->recording->n_opcodes, &part->scratch);
  if (error) return error;
  bool is_counted = part->recording->kinds & MS__KIND__KIND_INSN;
  uint32_t kind = is_counted ? MS__KIND__KIND_INSN : MS__KIND__KIND_COVERAGE;
  const uint64_t *counts = ms_code_counts(&code, kind, &part->scratch);
  ms_text name = ms_name_function(function, part->source->name, &part->scratch);
  uint64_t *triples = ms_arena_array(&part->scratch, code.n_instructions, 3 * sizeof *triples);
  if (!counts || !name.data || !triples) return ENOMEM;

  ms_document *doc = &part->doc;
  json_object *item = ms_json_append(doc, list);
  ms_json_set_text(doc, item, "name", name);
  ms_json_set_count(doc, item, "line", function->line);
  ms_json_set_count(doc, item, "last_line", function->last_line);
  uint64_t *end = triples;
  ms_disassembler_start(part->disassembler, &code, part->recording->opcodes);
  for (size_t pc = 1; pc <= code.n_instructions; pc++) {
    *end++ = code.instructions[pc].line;
    *end++ = counts[pc];
    *end++ = number_text(part, ms_disassemble(part->disassembler, pc));
    if (is_counted) part->instructions = ms_add_counts(part->instructions, counts[pc]);
  }
  ms_json_set_counts(doc, item, "code", triples, (size_t)(end - triples));
  return 0;
}

static int add_bytecode(source_part *part) {
  part->texts = ms_json_list(&part->doc, part->doc.root, "texts");
  json_object *list = ms_json_list(&part->doc, part->doc.root, "functions");
  const Ms__Source *source = part->source->source;
  int error = 0;
  for (size_t i = 0; !error && i < source->n_functions; i++)
    error = add_function(part, list, source->functions[i]);
  ms_arena_free(&part->scratch);
  return part->arena.failed ? ENOMEM : error;
}

// Returns how many there are.
static unsigned add_lines(source_part *part) {
  json_object *list = ms_json_list(&part->doc, part->doc.root, "lines");
  ms_lines lines = ms_lines_of(part->source->source);
  for (ms_text line; ms_lines_next(&lines, &line);) ms_json_append_text(&part->doc, list, line);
  return lines.number;
}

int ms_page_add_source(ms_page *page, const Ms__Recording *recording, const ms_named_source *source,
                       const ms_coverage *hits) {
  ms_map_entry *number = ms_map_at(&page->file_numbers, &page->arena, (uintptr_t)source->source);
  if (!number) return ENOMEM;
  if (number->count > 0) return 0;
  char id[32];
  snprintf(id, sizeof id, "file-%zu", page->n_files);
  number->count = ++page->n_files;

  source_part part = {recording, source, &page->disassembler, .doc = ms_document_open()};
  int error = add_bytecode(&part);
  if (hits) ms_hits_add_json(&part.doc, ms_json_member(&part.doc, part.doc.root, "hits"), hits);
  json_object *item = ms_json_append(&page->index, page->files);
  ms_json_set_source(&page->index, item, source->name, source->variant);
  ms_json_set_count(&page->index, item, "n_lines", add_lines(&part));
  ms_json_set_count(&page->index, item, "instructions", part.instructions);
  ms_arena_free(&part.arena);
  return ms_page_embed(page, id, &part.doc) ?: error;
}

void ms_page_set_file(ms_page *page, json_object *parent, const Ms__Source *source) {
  uint64_t number = ms_map_count(&page->file_numbers, (uintptr_t)source);
  if (number > 0) ms_json_set_count(&page->index, parent, "file", number - 1);
}
