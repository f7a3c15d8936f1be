// A moonscope_usage is a recording's summary, behind accessors that keep its layout private.
#include "instrument/usage.h"

#include <errno.h>
#include <stdlib.h>

#include "instrument/snapshot.h"
#include "recording/histogram.h"

static const ms_summary *summary_of(const moonscope_usage *usage) {
  return (const ms_summary *)usage;
}

moonscope_usage *ms_usage_of(ms_state *state, ms_meter *meter) {
  Ms__Recording *recording = ms_snapshot(state, meter, MS_COUNTER_KINDS);
  errno = ENOMEM;
  ms_summary *summary = recording && !recording->is_incomplete ? ms_summarize(recording) : NULL;
  ms_release(recording);
  return (moonscope_usage *)summary;
}

void moonscope_usage_free(moonscope_usage *usage) {
  if (usage) ms_summary_free((ms_summary *)usage);
}

uint64_t moonscope_usage_instructions(const moonscope_usage *usage) {
  return summary_of(usage)->instructions;
}

bool moonscope_usage_insn(const moonscope_usage *usage, size_t index, moonscope_insn *row) {
  if (index >= summary_of(usage)->n_insns) return false;
  const ms_insn_row *insn = &summary_of(usage)->insns[index];
  *row = (moonscope_insn){insn->opcode, insn->count};
  return true;
}

bool moonscope_usage_bigram(const moonscope_usage *usage, size_t index, moonscope_bigram *row) {
  if (index >= summary_of(usage)->n_bigrams) return false;
  const ms_bigram_row *bigram = &summary_of(usage)->bigrams[index];
  *row = (moonscope_bigram){bigram->first, bigram->second, bigram->count};
  return true;
}

bool moonscope_usage_operand(const moonscope_usage *usage, size_t index, moonscope_operand *row) {
  if (index >= summary_of(usage)->n_operands) return false;
  const ms_operand_row *operand = &summary_of(usage)->operands[index];
  *row = (moonscope_operand){operand->opcode, operand->field, operand->text, operand->count};
  return true;
}

bool moonscope_usage_register(const moonscope_usage *usage, size_t index, moonscope_register *row) {
  if (index >= summary_of(usage)->n_registers) return false;
  const ms_register_row *accesses = &summary_of(usage)->registers[index];
  *row = (moonscope_register){accesses->index, accesses->get, accesses->set};
  return true;
}

bool moonscope_usage_function(const moonscope_usage *usage, size_t index, moonscope_function *row) {
  if (index >= summary_of(usage)->n_functions) return false;
  const ms_function_row *function = &summary_of(usage)->functions[index];
  *row = (moonscope_function){function->name.data, function->source.data, function->line,
                              function->calls, function->instructions};
  return true;
}

char *moonscope_usage_text(const moonscope_usage *usage) {
  char *text;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  if (!out) return NULL;
  ms_histogram_write(out, summary_of(usage), MS_DEFAULT_TEXT_STYLE);
  bool failed = ferror(out);
  if (fclose(out) == 0 && !failed) return text;
  free(text);
  return NULL;
}
