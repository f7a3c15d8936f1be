#include "report/document.h"

#include <errno.h>
#include <json.h>
#include <stdlib.h>
#include <string.h>

#include "recording/number.h"
#include "recording/showing.h"
#include "report/memory_stream.h"

ms_document ms_document_open(void) {
  return (ms_document){.root = json_object_new_object()};
}

static json_object *set(ms_document *doc, json_object *parent, const char *key,
                        json_object *value) {
  if (parent && key && value && json_object_object_add(parent, key, value) == 0) return value;
  json_object_put(value);
  doc->failed = true;
  return NULL;
}

static json_object *append(ms_document *doc, json_object *list, json_object *item) {
  if (list && item && json_object_array_add(list, item) == 0) return item;
  json_object_put(item);
  doc->failed = true;
  return NULL;
}

json_object *ms_json_member(ms_document *doc, json_object *parent, const char *key) {
  return json_object_object_get(parent, key) ?: set(doc, parent, key, json_object_new_object());
}

json_object *ms_json_list(ms_document *doc, json_object *parent, const char *key) {
  return set(doc, parent, key, json_object_new_array());
}

json_object *ms_json_append(ms_document *doc, json_object *list) {
  return append(doc, list, json_object_new_object());
}

static json_object *new_real(double value) {
  char digits[32];
  snprintf(digits, sizeof digits, "%.9g", value);
  return json_object_new_double_s(value, digits);
}

void ms_json_append_real(ms_document *doc, json_object *list, double value) {
  append(doc, list, new_real(value));
}

void ms_json_append_count(ms_document *doc, json_object *list, uint64_t count) {
  append(doc, list, json_object_new_uint64(count));
}

void ms_json_set_count(ms_document *doc, json_object *parent, const char *key, uint64_t count) {
  set(doc, parent, key, json_object_new_uint64(count));
}

void ms_json_set_integer(ms_document *doc, json_object *parent, const char *key, int64_t value) {
  set(doc, parent, key, json_object_new_int64(value));
}

void ms_json_set_real(ms_document *doc, json_object *parent, const char *key, double value) {
  set(doc, parent, key, new_real(value));
}

void ms_json_set_flag(ms_document *doc, json_object *parent, const char *key, bool value) {
  set(doc, parent, key, json_object_new_boolean(value));
}

void ms_json_set_counts(ms_document *doc, json_object *parent, const char *key,
                        const uint64_t *counts, size_t n_counts) {
  char *json = malloc(n_counts * sizeof "18446744073709551615" + sizeof "[]"), *end = json;
  doc->failed |= !json;
  if (!json) return;
  *end++ = '[';
  for (size_t i = 0; i < n_counts; i++) {
    if (i > 0) *end++ = ',';
    end = ms_write_decimal(end, counts[i]);
  }
  stpcpy(end, "]");
  ms_json_set_literal(doc, parent, key, json);
  free(json);
}

void ms_json_set_literal(ms_document *doc, json_object *parent, const char *key, const char *json) {
  set(doc, parent, key, json_object_new_double_s(0, json));
}

// json-c would pass invalid UTF-8 through. The caller frees the result.
static char *valid_utf8(ms_text text, size_t *size) {
  char *valid = NULL;
  FILE *out = open_memstream(&valid, size);
  if (out) ms_text_write_utf8(out, text);
  if (ms_close_memory_stream(out, &valid)) return valid;
  free(valid);
  return NULL;
}

static json_object *new_text(ms_text text) {
  if (ms_text_valid_size(text) == text.size)
    return json_object_new_string_len(text.data, (int)text.size);
  size_t size;
  char *valid = valid_utf8(text, &size);
  json_object *string = valid ? json_object_new_string_len(valid, (int)size) : NULL;
  free(valid);
  return string;
}

void ms_json_set_text(ms_document *doc, json_object *parent, const char *key, ms_text text) {
  set(doc, parent, key, new_text(text));
}

void ms_json_append_text(ms_document *doc, json_object *list, ms_text text) {
  append(doc, list, new_text(text));
}

void ms_json_set_count_at(ms_document *doc, json_object *parent, ms_text key, uint64_t count) {
  json_object *valid = new_text(key);
  ms_json_set_count(doc, parent, json_object_get_string(valid), count);
  json_object_put(valid);
}

void ms_json_set_source(ms_document *doc, json_object *parent, ms_text name, unsigned variant) {
  ms_json_set_text(doc, parent, "source", name);
  if (variant) ms_json_set_count(doc, parent, "variant", variant);
}

// JSON allows DEL and the C1 controls in a string, but a terminal would obey them.
static void write_without_controls(FILE *out, const char *json, bool is_embedded) {
  for (;;) {
    size_t plain = strcspn(json, is_embedded ? "\x7F\xC2<" : "\x7F\xC2");
    fwrite(json, 1, plain, out);
    const uint8_t *at = (const uint8_t *)json + plain;
    if (!*at) return;
    if (*at != 0xC2 || *++at < 0xA0)
      fprintf(out, "\\u%04x", *at);
    else
      fwrite(at - 1, 1, 2, out);
    json = (const char *)at + 1;
  }
}

static int finish(ms_document *doc, FILE *out, bool is_embedded) {
  int flags = JSON_C_TO_STRING_NOSLASHESCAPE;
  if (!is_embedded) flags |= JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED;
  const char *json =
      doc->root && !doc->failed ? json_object_to_json_string_ext(doc->root, flags) : NULL;
  int error = json ? 0 : ENOMEM;
  if (json) write_without_controls(out, json, is_embedded);
  if (json) fputc('\n', out);
  json_object_put(doc->root);
  return error;
}

int ms_document_finish(ms_document *doc, FILE *out) {
  return finish(doc, out, false);
}

int ms_document_embed(ms_document *doc, FILE *out) {
  return finish(doc, out, true);
}

ms_text ms_json_quote(ms_text text, ms_arena *arena) {
  size_t size;
  char *quoted = NULL;
  json_object *string = new_text(text);
  const char *json =
      string ? json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE) : NULL;
  FILE *out = json ? open_memstream(&quoted, &size) : NULL;
  if (out) write_without_controls(out, json, false);
  json_object_put(string);
  return ms_close_into_arena(out, &quoted, &size, arena);
}
