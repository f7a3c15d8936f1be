#include "report/json.h"

#include <errno.h>
#include <json.h>
#include <stdlib.h>

// These helpers take NULL for anything that could not be allocated, and note the failure.
typedef struct document {
  json_object *root;
  bool failed;
} document;

static json_object *set(document *doc, json_object *parent, const char *key, json_object *value) {
  if (parent && key && value && json_object_object_add(parent, key, value) == 0) return value;
  json_object_put(value);
  doc->failed = true;
  return NULL;
}

static void set_count(document *doc, json_object *parent, const char *key, uint64_t count) {
  set(doc, parent, key, json_object_new_uint64(count));
}

static json_object *member(document *doc, json_object *parent, const char *key) {
  return json_object_object_get(parent, key) ?: set(doc, parent, key, json_object_new_object());
}

static json_object *append(document *doc, json_object *list) {
  json_object *item = json_object_new_object();
  if (list && item && json_object_array_add(list, item) == 0) return item;
  json_object_put(item);
  doc->failed = true;
  return NULL;
}

// json-c would pass invalid UTF-8 through. The caller frees the result.
static char *valid_utf8(ms_text text, size_t *size) {
  char *valid = NULL;
  FILE *out = open_memstream(&valid, size);
  if (!out) return NULL;
  ms_text_write_utf8(out, text);
  bool is_whole = !ferror(out);
  if (fclose(out) == 0 && is_whole) return valid;
  free(valid);
  return NULL;
}

static void set_text(document *doc, json_object *parent, const char *key, ms_text text) {
  size_t size;
  char *valid = valid_utf8(text, &size);
  set(doc, parent, key, valid ? json_object_new_string_len(valid, (int)size) : NULL);
  free(valid);
}

static void set_place(document *doc, json_object *row, ms_text source, unsigned variant,
                      unsigned line) {
  set_text(doc, row, "source", source);
  if (variant) set_count(doc, row, "variant", variant);
  set_count(doc, row, "line", line);
}

static void add_instructions(document *doc, const ms_summary *summary) {
  set_count(doc, doc->root, "instructions", summary->instructions);
  json_object *insn = member(doc, doc->root, "insn");
  for (size_t i = 0; i < summary->n_insns; i++)
    set_count(doc, insn, summary->insns[i].opcode, summary->insns[i].count);
  json_object *bigram = member(doc, doc->root, "bigram");
  for (size_t i = 0; i < summary->n_bigrams; i++) {
    const ms_bigram_row *row = &summary->bigrams[i];
    set_count(doc, member(doc, bigram, row->first), row->second, row->count);
  }
}

static void add_operands(document *doc, const ms_summary *summary) {
  json_object *operand = member(doc, doc->root, "operand");
  for (size_t i = 0; i < summary->n_operands; i++) {
    const ms_operand_row *row = &summary->operands[i];
    size_t size;
    char *key = valid_utf8(ms_text_of(row->text), &size);
    set_count(doc, member(doc, member(doc, operand, row->opcode), row->field), key, row->count);
    free(key);
  }
}

static void add_registers(document *doc, const ms_summary *summary) {
  json_object *registers = member(doc, doc->root, "register");
  for (size_t i = 0; i < summary->n_registers; i++) {
    const ms_register_row *row = &summary->registers[i];
    char key[16];
    snprintf(key, sizeof key, "%u", row->index);
    json_object *accesses = member(doc, registers, key);
    if (row->get) set_count(doc, accesses, "get", row->get);
    if (row->set) set_count(doc, accesses, "set", row->set);
  }
}

static void add_functions(document *doc, const ms_summary *summary) {
  json_object *list = set(doc, doc->root, "functions", json_object_new_array());
  for (size_t i = 0; i < summary->n_functions; i++) {
    const ms_function_row *row = &summary->functions[i];
    json_object *item = append(doc, list);
    set_text(doc, item, "name", row->name);
    set_place(doc, item, row->source, row->variant, row->line);
    set_count(doc, item, "calls", row->calls);
    set_count(doc, item, "instructions", row->instructions);
  }
}

static void add_lines(document *doc, const ms_summary *summary) {
  json_object *list = set(doc, doc->root, "lines", json_object_new_array());
  for (size_t i = 0; i < summary->n_lines; i++) {
    const ms_line_row *row = &summary->lines[i];
    json_object *item = append(doc, list);
    set_place(doc, item, row->source, row->variant, row->line);
    set_count(doc, item, "instructions", row->instructions);
  }
}

// JSON allows DEL and the C1 controls in a string, but a terminal would obey them.
static void write_without_controls(FILE *out, const char *json) {
  for (const uint8_t *at = (const uint8_t *)json; *at; at++) {
    bool is_c1 = at[0] == 0xC2 && at[1] < 0xA0;
    if (is_c1) at++;
    if (is_c1 || *at == 0x7F)
      fprintf(out, "\\u%04x", *at);
    else
      fputc_unlocked(*at, out);
  }
  fputc('\n', out);
}

int ms_json_write(FILE *out, const ms_report *report) {
  ms_summary *summary = ms_summarize(report->recording);
  if (!summary) return errno;
  document doc = {.root = json_object_new_object()};
  if (summary->kinds & MS__KIND__KIND_INSN) add_instructions(&doc, summary);
  if (summary->kinds & MS__KIND__KIND_OPERAND) add_operands(&doc, summary);
  if (summary->kinds & MS__KIND__KIND_REGISTER) add_registers(&doc, summary);
  if (summary->kinds & MS__KIND__KIND_INSN) {
    add_functions(&doc, summary);
    add_lines(&doc, summary);
  }
  ms_summary_free(summary);

  int flags = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
  const char *json =
      doc.root && !doc.failed ? json_object_to_json_string_ext(doc.root, flags) : NULL;
  int error = json ? 0 : ENOMEM;
  if (json) write_without_controls(out, json);
  json_object_put(doc.root);
  return error;
}
