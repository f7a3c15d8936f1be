#include "recording/histogram.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "recording/code.h"
#include "recording/number.h"
#include "recording/table.h"

static void set_number(ms_cell *cell, uint64_t value) {
  snprintf(cell->before, sizeof cell->before, "%s", ms_number_of(value).digits);
}

static void set_place(ms_cell *cell, ms_text source, unsigned index, unsigned variant,
                      unsigned line) {
  *cell = (ms_cell){.text = source, .names_source = true, .source_index = index};
  ms_place_suffix(cell->after, variant, line);
}

static void describe_insn(const void *rows, size_t index, ms_row *row) {
  const ms_insn_row *insn = (const ms_insn_row *)rows + index;
  row->label.text = ms_text_of(insn->opcode);
  row->count = insn->count;
}

static void describe_bigram(const void *rows, size_t index, ms_row *row) {
  const ms_bigram_row *bigram = (const ms_bigram_row *)rows + index;
  snprintf(row->label.before, sizeof row->label.before, "%s > %s", bigram->first, bigram->second);
  row->count = bigram->count;
}

static uint64_t count_of_operand(const void *rows, size_t index) {
  return ((const ms_operand_row *)rows)[index].count;
}

static void describe_operand(const void *rows, size_t index, ms_row *row) {
  const ms_operand_row *operand = (const ms_operand_row *)rows + index;
  snprintf(row->label.before, sizeof row->label.before, "%s %s=", operand->opcode, operand->field);
  row->label.text = ms_text_of(operand->text);
  row->count = operand->count;
}

static uint64_t accesses(const ms_register_row *row) {
  return ms_add_counts(row->get, row->set);
}

static void describe_register(const void *rows, size_t index, ms_row *row) {
  const ms_register_row *slot = (const ms_register_row *)rows + index;
  snprintf(row->label.before, sizeof row->label.before, "R%u", slot->index);
  row->count = accesses(slot);
  set_number(&row->extras[0], slot->get);
  set_number(&row->extras[1], slot->set);
}

// Whether the function's name is just "source:line", which the row gives anyway.
static bool is_anonymous(const ms_function_row *function) {
  ms_text name = function->name, source = function->source;
  char line[16];
  snprintf(line, sizeof line, ":%u", function->line);
  return name.size > source.size && memcmp(name.data, source.data, source.size) == 0 &&
         ms_text_compare(ms_text_after(name, source.size), ms_text_of(line)) == 0;
}

static uint64_t count_of_function(const void *rows, size_t index) {
  return ((const ms_function_row *)rows)[index].instructions;
}

static void describe_function(const void *rows, size_t index, ms_row *row) {
  const ms_function_row *f = (const ms_function_row *)rows + index;
  set_number(&row->extras[0], f->calls);
  set_place(&row->extras[1], f->source, f->source_index, f->variant, f->line);
  row->label.text = f->name;
  if (is_anonymous(f)) row->label = row->extras[1];
  row->count = f->instructions;
}

static uint64_t count_of_line(const void *rows, size_t index) {
  return ((const ms_line_row *)rows)[index].instructions;
}

static void describe_line(const void *rows, size_t index, ms_row *row) {
  const ms_line_row *line = (const ms_line_row *)rows + index;
  set_place(&row->label, line->source, line->source_index, line->variant, line->line);
  row->count = line->instructions;
  row->extras[0].text = ms_text_after(line->text, strspn(line->text.data, " \t"));
}

static int compare_registers(const void *left, const void *right) {
  const ms_register_row *a = left, *b = right;
  if (accesses(a) != accesses(b)) return accesses(a) > accesses(b) ? -1 : 1;
  return (a->index > b->index) - (a->index < b->index);
}

static void write_total(FILE *out, const ms_summary *summary, ms_text_style style) {
  char total[64], detail[64];
  snprintf(total, sizeof total, "%s instruction%s", ms_number_of(summary->instructions).digits,
           ms_plural(summary->instructions));
  snprintf(detail, sizeof detail, " in %s function%s", ms_number_of(summary->n_functions).digits,
           ms_plural(summary->n_functions));
  if (summary->instructions == 0 && !(summary->kinds & MS__KIND__KIND_INSN))
    snprintf(total, sizeof total, "%s",
             summary->kinds ? "Instructions not counted" : "Nothing counted");
  if (strlen(total) > style.width) *strchr(total, ' ') = '\n';
  bool has_detail = summary->n_functions > 0 && strlen(total) + strlen(detail) <= style.width;
  fprintf(out, "%s%s%s%s\n", ms_look_code(style, MS_BOLD), total, ms_look_code(style, MS_PLAIN),
          has_detail ? detail : "");
}

void ms_histogram_write(FILE *out, const ms_summary *summary, ms_text_style style) {
  style.width = MAX(style.width, MS_MIN_TEXT_WIDTH);
  ms_register_row registers[MS_MAX_REGISTERS];
  for (size_t i = 0; i < summary->n_registers; i++) registers[i] = summary->registers[i];
  qsort(registers, summary->n_registers, sizeof *registers, compare_registers);

  const ms_table tables[] = {
      {"Opcode", .has_bars = true, .rows = summary->insns, .n_rows = summary->n_insns,
       .top = style.all_opcodes ? SIZE_MAX : style.top, .describe = describe_insn},
      {"Bigram", .has_bars = true, .rows = summary->bigrams, .n_rows = summary->n_bigrams,
       .top = style.top, .describe = describe_bigram},
      {"Operand", .has_bars = true, .rows = summary->operands, .n_rows = summary->n_operands,
       .top = style.top, .describe = describe_operand, .count = count_of_operand},
      {"Register", .extras = {{"Reads", true}, {"Writes", true}}, .rows = registers,
       .n_rows = summary->n_registers, .top = style.top, .describe = describe_register},
      {"Function", .extras = {{"Calls", true}, {"Source", false}}, .rows = summary->functions,
       .n_rows = summary->n_functions, .top = style.top, .describe = describe_function,
       .count = count_of_function},
      {"Line", .extras = {{"Code", false}}, .rows = summary->lines, .n_rows = summary->n_lines,
       .top = style.top, .describe = describe_line, .count = count_of_line},
  };
  write_total(out, summary, style);
  ms_page page = ms_page_open(out, style, summary->n_sources);
  page.count_width = strlen(ms_number_of(summary->instructions).digits);
  for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) ms_page_add_table(&page, &tables[i]);
  ms_page_close(&page);
}
