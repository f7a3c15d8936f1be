#include "report/json.h"

#include <errno.h>

#include "report/coverage_json.h"
#include "report/diff_formats.h"
#include "report/gaps.h"
#include "report/overhead.h"
#include "report/profile_formats.h"
#include "report/timeline_formats.h"

static void set_place(ms_document *doc, json_object *row, ms_text source, unsigned variant,
                      unsigned line) {
  ms_json_set_source(doc, row, source, variant);
  ms_json_set_count(doc, row, "line", line);
}

static void add_instructions(ms_document *doc, const ms_summary *summary) {
  ms_json_set_count(doc, doc->root, "instructions", summary->instructions);
  json_object *insn = ms_json_member(doc, doc->root, "insn");
  for (size_t i = 0; i < summary->n_insns; i++)
    ms_json_set_count(doc, insn, summary->insns[i].opcode, summary->insns[i].count);
  json_object *bigram = ms_json_member(doc, doc->root, "bigram");
  for (size_t i = 0; i < summary->n_bigrams; i++) {
    const ms_bigram_row *row = &summary->bigrams[i];
    ms_json_set_count(doc, ms_json_member(doc, bigram, row->first), row->second, row->count);
  }
}

static void add_operands(ms_document *doc, const ms_summary *summary) {
  json_object *operand = ms_json_member(doc, doc->root, "operand");
  for (size_t i = 0; i < summary->n_operands; i++) {
    const ms_operand_row *row = &summary->operands[i];
    json_object *field = ms_json_member(doc, ms_json_member(doc, operand, row->opcode), row->field);
    ms_json_set_count_at(doc, field, ms_text_of(row->text), row->count);
  }
}

static void add_registers(ms_document *doc, const ms_summary *summary) {
  json_object *registers = ms_json_member(doc, doc->root, "register");
  for (size_t i = 0; i < summary->n_registers; i++) {
    const ms_register_row *row = &summary->registers[i];
    char key[16];
    snprintf(key, sizeof key, "%u", row->index);
    json_object *accesses = ms_json_member(doc, registers, key);
    if (row->get) ms_json_set_count(doc, accesses, "get", row->get);
    if (row->set) ms_json_set_count(doc, accesses, "set", row->set);
  }
}

static void add_functions(ms_document *doc, const ms_summary *summary) {
  json_object *list = ms_json_list(doc, doc->root, "functions");
  for (size_t i = 0; i < summary->n_functions; i++) {
    const ms_function_row *row = &summary->functions[i];
    json_object *item = ms_json_append(doc, list);
    ms_json_set_text(doc, item, "name", row->name);
    set_place(doc, item, row->source, row->variant, row->line);
    ms_json_set_count(doc, item, "calls", row->calls);
    ms_json_set_count(doc, item, "instructions", row->instructions);
  }
}

static void add_lines(ms_document *doc, const ms_summary *summary) {
  json_object *list = ms_json_list(doc, doc->root, "lines");
  for (size_t i = 0; i < summary->n_lines; i++) {
    const ms_line_row *row = &summary->lines[i];
    json_object *item = ms_json_append(doc, list);
    set_place(doc, item, row->source, row->variant, row->line);
    ms_json_set_count(doc, item, "instructions", row->instructions);
  }
}

void ms_summary_add_json(ms_document *doc, const ms_summary *summary) {
  if (summary->kinds & MS__KIND__KIND_INSN) add_instructions(doc, summary);
  if (summary->kinds & MS__KIND__KIND_OPERAND) add_operands(doc, summary);
  if (summary->kinds & MS__KIND__KIND_REGISTER) add_registers(doc, summary);
  if (summary->kinds & MS__KIND__KIND_INSN) {
    add_functions(doc, summary);
    add_lines(doc, summary);
  }
}

static int add_counters(ms_document *doc, const Ms__Recording *recording) {
  ms_summary *summary = ms_summarize(recording);
  if (!summary) return errno;
  ms_summary_add_json(doc, summary);
  ms_summary_free(summary);
  return 0;
}

static bool has_gaps(const ms_report *report) {
  for (int side = 0; report->diff && side < MS_N_SIDES; side++)
    if (ms_gaps_of(report->diff->sides[side].recording).count > 0) return true;
  return report->recording && ms_gaps_of(report->recording).count > 0;
}

int ms_json_write(FILE *out, const ms_report *report) {
  ms_document doc = ms_document_open();
  int error = ms_has_counters(report) ? add_counters(&doc, report->recording) : 0;
  if (report->coverage) ms_coverage_add_json(&doc, report->coverage, true);
  if (!error) error = ms_profiles_add_json(&doc, report);
  if (!error && report->recording && report->recording->n_timelines > 0)
    error = ms_timelines_add_json(&doc, report, false);
  if (has_gaps(report)) ms_json_set_flag(&doc, doc.root, "incomplete", true);
  if (report->diff) ms_diff_add_json(&doc, report->diff);
  if (report->overhead) ms_overhead_add_json(&doc, report->overhead);
  return ms_document_finish(&doc, out) ?: error;
}
