#include "recording/summary.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "recording/code.h"
#include "recording/file.h"
#include "recording/map.h"
#include "recording/source.h"

typedef struct owned_summary {
  ms_summary summary;
  ms_arena arena;
} owned_summary;

// A failed allocation marks its arena, and the work goes on without it until that is looked at.
typedef struct builder {
  const Ms__Recording *recording;
  ms_summary *summary;
  ms_arena *kept;   // What the summary points to.
  ms_arena work;    // The maps.
  ms_arena scratch; // One function's code.
  const ms_named_source *sources;
  uint64_t insns[MS_MAX_OPCODES];
  const char *opcode_names[MS_MAX_OPCODES]; // Kept when first wanted.
  ms_map bigrams, operands, lines;
  ms_map constants; // Each distinct literal once, so that its index can stand for it in a key.
  size_t n_registers;
  ms_register_row *registers; // MS_MAX_REGISTERS of them, set only below n_registers.
} builder;

// Keys are two 32-bit halves, or up to three bytes in the upper one.
static uint64_t key_of(uint32_t high, uint32_t low) {
  return (uint64_t)high << 32 | low;
}

static uint32_t high_half(const ms_map_entry *entry) {
  return entry->key >> 32;
}

static uint32_t low_half(const ms_map_entry *entry) {
  return (uint32_t)entry->key;
}

static inline void add(builder *b, ms_map *map, uint64_t key, uint64_t count) {
  ms_map_entry *entry = ms_map_at(map, &b->work, key);
  if (entry) entry->count = ms_add_counts(entry->count, count);
}

static const char *keep_string(builder *b, const char *string) {
  const char *copy = ms_arena_copy(b->kept, string, strlen(string));
  return copy ? copy : "";
}

// Counting one function

static void count_bigrams(builder *b, const ms_code *code) {
  for (size_t i = 0; i < code->n_edges; i++) {
    ms_edge edge = code->edges[i];
    uint64_t count = ms_code_edge_count(code, i, MS__KIND__KIND_INSN);
    if (edge.origin == 0 || count == 0) continue;
    uint8_t first = code->instructions[edge.origin].opcode;
    add(b, &b->bigrams, key_of(first, code->instructions[edge.target].opcode), count);
  }
}

static void count_instructions(builder *b, const ms_code *code, const uint64_t *counts,
                               unsigned source_index) {
  uint64_t total = 0, on_line = 0;
  for (size_t pc = 1; pc <= code->n_instructions; pc++) {
    const ms_instruction *at = &code->instructions[pc];
    b->insns[at->opcode] = ms_add_counts(b->insns[at->opcode], counts[pc]);
    on_line = ms_add_counts(on_line, counts[pc]);
    if (on_line == 0 || (pc < code->n_instructions && at[1].line == at->line)) continue;
    add(b, &b->lines, key_of(source_index, at->line), on_line);
    total = ms_add_counts(total, on_line);
    on_line = 0;
  }
  if (total == 0) return;
  const ms_named_source *source = &b->sources[source_index];
  b->summary->instructions = ms_add_counts(b->summary->instructions, total);
  b->summary->functions[b->summary->n_functions++] = (ms_function_row){
      .name = ms_name_function(code->function, source->name, b->kept),
      .source = source->name,
      .line = code->function->line,
      .calls = counts[0],
      .instructions = total,
      .source_index = source_index,
      .variant = source->variant,
  };
}

// A literal's index in b->constants, plus 1. Literals with one hash take the keys that follow it.
static uint32_t intern(builder *b, ms_text literal) {
  literal.size = strnlen(literal.data, literal.size);
  for (uint64_t key = ms_text_hash(literal, 0);; key++) {
    ms_map_entry *entry = ms_map_at(&b->constants, &b->work, key);
    if (entry && !entry->text) entry->text = ms_arena_copy(b->kept, literal.data, literal.size);
    if (!entry || !entry->text) return 0;
    if (ms_text_compare(ms_text_of(entry->text), literal) == 0)
      return entry - b->constants.entries + 1;
  }
}

static void count_operands(builder *b, const ms_code *code, const uint64_t *counts) {
  uint32_t *interned = ms_arena_array(&b->scratch, code->n_constants, sizeof *interned);
  if (!interned) return;
  for (size_t pc = 1; pc <= code->n_instructions; pc++) {
    const ms_instruction *instruction = &code->instructions[pc];
    for (size_t i = 0; counts[pc] > 0 && i < instruction->n_operands; i++) {
      ms_operand operand = instruction->operands[i];
      uint32_t value = operand.value;
      if (operand.kind == MS__OPERAND_KIND__OPERAND_CONSTANT) {
        if (!interned[value]) interned[value] = intern(b, ms_text_of_bytes(code->constants[value]));
        value = interned[value] - 1;
      }
      uint32_t place = instruction->opcode << 16 | operand.field << 8 | operand.kind;
      add(b, &b->operands, key_of(place, value), counts[pc]);
    }
  }
}

static void count_span(builder *b, ms_span span, uint64_t get, uint64_t set) {
  size_t end = span.first + span.length;
  for (; b->n_registers < end; b->n_registers++)
    b->registers[b->n_registers] = (ms_register_row){.index = b->n_registers};
  for (size_t i = span.first; i < end; i++) {
    b->registers[i].get = ms_add_counts(b->registers[i].get, get);
    b->registers[i].set = ms_add_counts(b->registers[i].set, set);
  }
}

static void count_registers(builder *b, const ms_code *code, const uint64_t *counts) {
  for (size_t pc = 1; pc <= code->n_instructions; pc++) {
    if (counts[pc] == 0) continue;
    const ms_instruction *at = &code->instructions[pc];
    for (size_t i = 0; i < at->n_reads; i++) count_span(b, at->reads[i], counts[pc], 0);
    for (size_t i = 0; i < at->n_writes; i++) count_span(b, at->writes[i], 0, counts[pc]);
  }
}

static bool out_of_memory(const builder *b) {
  return b->kept->failed || b->work.failed || b->scratch.failed;
}

// Whether the three counters were always on together, as under a command.
static bool counters_agree(const Ms__Function *function) {
  for (size_t i = 0; i < function->n_tallies; i++) {
    uint32_t kinds = function->tallies[i]->kinds & MS_COUNTER_KINDS;
    if (kinds != 0 && kinds != MS_COUNTER_KINDS) return false;
  }
  return true;
}

static int count_function(builder *b, const Ms__Function *function, unsigned source_index) {
  if (function->n_tallies == 0) return 0;
  ms_arena_reset(&b->scratch);
  ms_code code;
  int error = ms_code_decode(&code, function, b->recording->n_opcodes, &b->scratch);
  if (error) return error;
  const uint64_t *insn = ms_code_counts(&code, MS__KIND__KIND_INSN, &b->scratch);
  const uint64_t *operand = insn, *registers = insn;
  if (!counters_agree(function)) {
    operand = ms_code_counts(&code, MS__KIND__KIND_OPERAND, &b->scratch);
    registers = ms_code_counts(&code, MS__KIND__KIND_REGISTER, &b->scratch);
  }
  if (!insn || !operand || !registers) return ENOMEM;
  count_instructions(b, &code, insn, source_index);
  count_bigrams(b, &code);
  count_operands(b, &code, operand);
  count_registers(b, &code, registers);
  return out_of_memory(b) ? ENOMEM : 0;
}

// Ordering rows

static int compare_insns(const void *left, const void *right) {
  const ms_insn_row *a = left, *b = right;
  return MS_ASCENDING(b->count, a->count) ?: strcmp(a->opcode, b->opcode);
}

static int compare_bigrams(const void *left, const void *right) {
  const ms_bigram_row *a = left, *b = right;
  int order = MS_ASCENDING(b->count, a->count);
  if (!order) order = strcmp(a->first, b->first);
  return order ?: strcmp(a->second, b->second);
}

static int compare_operands(const void *left, const void *right) {
  const ms_operand_row *a = left, *b = right;
  int order = MS_ASCENDING(b->count, a->count);
  if (!order && a->opcode != b->opcode) order = strcmp(a->opcode, b->opcode);
  if (!order && a->field != b->field) order = strcmp(a->field, b->field);
  return order ?: strcmp(a->text, b->text);
}

static int compare_functions(const void *left, const void *right) {
  const ms_function_row *a = left, *b = right;
  int order = MS_ASCENDING(b->instructions, a->instructions);
  if (!order) order = MS_ASCENDING(a->source_index, b->source_index);
  if (!order) order = MS_ASCENDING(a->line, b->line);
  if (!order) order = MS_ASCENDING(b->calls, a->calls);
  return order ?: ms_text_compare(a->name, b->name);
}

static int compare_places(const void *left, const void *right) {
  const ms_line_row *a = left, *b = right;
  return MS_ASCENDING(key_of(a->source_index, a->line), key_of(b->source_index, b->line));
}

static int compare_lines(const void *left, const void *right) {
  const ms_line_row *a = left, *b = right;
  return MS_ASCENDING(b->instructions, a->instructions) ?: compare_places(a, b);
}

// Turning the maps into rows

static const char *opcode_name(builder *b, unsigned opcode) {
  if (!b->opcode_names[opcode])
    b->opcode_names[opcode] = keep_string(b, b->recording->opcodes[opcode]);
  return b->opcode_names[opcode];
}

static void list_insns(builder *b) {
  size_t n_opcodes = MIN(b->recording->n_opcodes, MS_MAX_OPCODES), count = 0;
  ms_insn_row *rows = ms_arena_take(b->kept, n_opcodes * sizeof *rows);
  if (!rows) return;
  for (size_t i = 0; i < n_opcodes; i++)
    if (b->insns[i]) rows[count++] = (ms_insn_row){opcode_name(b, i), b->insns[i]};
  qsort(rows, count, sizeof *rows, compare_insns);
  b->summary->insns = rows;
  b->summary->n_insns = count;
}

static void list_bigrams(builder *b) {
  ms_bigram_row *rows = ms_arena_array(b->kept, b->bigrams.size, sizeof *rows);
  if (!rows) return;
  for (size_t i = 0; i < b->bigrams.size; i++) {
    const ms_map_entry *entry = &b->bigrams.entries[i];
    rows[i] = (ms_bigram_row){opcode_name(b, high_half(entry)), opcode_name(b, low_half(entry)),
                              entry->count};
  }
  qsort(rows, b->bigrams.size, sizeof *rows, compare_bigrams);
  b->summary->bigrams = rows;
  b->summary->n_bigrams = b->bigrams.size;
}

static ms_operand_row operand_row(builder *b, const ms_map_entry *entry) {
  uint32_t place = high_half(entry);
  ms_operand operand = {(uint8_t)(place >> 8), (uint8_t)place, (int32_t)low_half(entry)};
  char buffer[MS_OPERAND_TEXT_SIZE];
  const char *text = operand.kind == MS__OPERAND_KIND__OPERAND_CONSTANT
                         ? b->constants.entries[operand.value].text
                         : keep_string(b, ms_operand_text(operand, buffer));
  return (ms_operand_row){opcode_name(b, place >> 16), ms_field_name(operand.field), text,
                          entry->count};
}

static void list_operands(builder *b) {
  ms_operand_row *rows = ms_arena_array(b->kept, b->operands.size, sizeof *rows);
  if (!rows) return;
  for (size_t i = 0; i < b->operands.size; i++) rows[i] = operand_row(b, &b->operands.entries[i]);
  qsort(rows, b->operands.size, sizeof *rows, compare_operands);
  b->summary->operands = rows;
  b->summary->n_operands = b->operands.size;
}

static void list_registers(builder *b) {
  ms_register_row *rows = ms_arena_array(b->kept, b->n_registers, sizeof *rows);
  if (!rows) return;
  for (size_t i = 0; i < b->n_registers; i++)
    if (b->registers[i].get || b->registers[i].set)
      rows[b->summary->n_registers++] = b->registers[i];
  b->summary->registers = rows;
}

// `rows` are in order of source and line, so each text is read once.
static void quote_lines(builder *b, ms_line_row *rows, size_t count) {
  ms_lines lines = {0};
  for (size_t i = 0; i < count; i++) {
    if (i == 0 || rows[i].source_index != rows[i - 1].source_index)
      lines = ms_lines_of(b->sources[rows[i].source_index].source);
    ms_text text = ms_text_of("");
    while (lines.number < rows[i].line && ms_lines_next(&lines, &text)) continue;
    if (lines.number != rows[i].line) text.size = 0;
    rows[i].text = (ms_text){ms_arena_copy(b->kept, text.data, text.size), text.size};
  }
}

static void list_lines(builder *b) {
  ms_line_row *rows = ms_arena_array(b->kept, b->lines.size, sizeof *rows);
  if (!rows) return;
  for (size_t i = 0; i < b->lines.size; i++) {
    const ms_map_entry *entry = &b->lines.entries[i];
    const ms_named_source *source = &b->sources[high_half(entry)];
    rows[i] = (ms_line_row){.source = source->name,
                            .line = low_half(entry),
                            .instructions = entry->count,
                            .source_index = high_half(entry),
                            .variant = source->variant};
  }
  qsort(rows, b->lines.size, sizeof *rows, compare_places);
  quote_lines(b, rows, b->lines.size);
  qsort(rows, b->lines.size, sizeof *rows, compare_lines);
  b->summary->lines = rows;
  b->summary->n_lines = b->lines.size;
}

static int build(builder *b) {
  const Ms__Recording *recording = b->recording;
  ms_summary *summary = b->summary;
  size_t n_functions = 0;
  for (size_t i = 0; i < recording->n_sources; i++)
    n_functions += recording->sources[i]->n_functions;
  summary->functions = ms_arena_array(b->kept, n_functions, sizeof *summary->functions);
  b->sources = ms_name_sources(recording, b->kept);
  if (!summary->functions || !b->sources) return ENOMEM;

  for (size_t i = 0; i < recording->n_sources; i++) {
    const Ms__Source *source = b->sources[i].source;
    for (size_t j = 0; j < source->n_functions; j++) {
      int error = count_function(b, source->functions[j], i);
      if (error) return error;
    }
  }
  qsort(summary->functions, summary->n_functions, sizeof *summary->functions, compare_functions);
  list_insns(b);
  list_bigrams(b);
  list_operands(b);
  list_registers(b);
  list_lines(b);
  return out_of_memory(b) ? ENOMEM : 0;
}

ms_summary *ms_summarize(const Ms__Recording *recording) {
  owned_summary *owned = malloc(sizeof *owned);
  if (!owned) return NULL;
  *owned =
      (owned_summary){.summary = {.kinds = recording->kinds, .n_sources = recording->n_sources}};
  ms_register_row registers[MS_MAX_REGISTERS];
  builder b = {recording, &owned->summary, &owned->arena, .registers = registers};
  int error = build(&b);
  ms_arena_free(&b.work);
  ms_arena_free(&b.scratch);
  if (!error) return &owned->summary;
  ms_summary_free(&owned->summary);
  errno = error;
  return NULL;
}

void ms_summary_free(ms_summary *summary) {
  if (!summary) return;
  owned_summary *owned = (owned_summary *)summary;
  ms_arena_free(&owned->arena);
  free(owned);
}
