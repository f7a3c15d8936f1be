// Building a JSON document. Each function takes NULL for what could not be allocated, and notes a
// failure in the document, so that it is checked once.
#ifndef MS_REPORT_DOCUMENT_H
#define MS_REPORT_DOCUMENT_H

#include "recording/text.h"

typedef struct json_object json_object;

typedef struct ms_document {
  json_object *root;
  bool failed;
} ms_document;

ms_document ms_document_open(void);

// Writes and frees it. Returns 0 or ENOMEM.
int ms_document_finish(ms_document *doc, FILE *out);

// The same with no spaces and no "<", so that nothing in it can end an HTML script element.
int ms_document_embed(ms_document *doc, FILE *out);

// The object under `key`, made if need be; a new list; and a new object at the end of a list.
json_object *ms_json_member(ms_document *doc, json_object *parent, const char *key);
json_object *ms_json_list(ms_document *doc, json_object *parent, const char *key);
json_object *ms_json_append(ms_document *doc, json_object *list);
void ms_json_append_real(ms_document *doc, json_object *list, double value);
void ms_json_append_count(ms_document *doc, json_object *list, uint64_t count);
void ms_json_append_text(ms_document *doc, json_object *list, ms_text text);

void ms_json_set_count(ms_document *doc, json_object *parent, const char *key, uint64_t count);
void ms_json_set_integer(ms_document *doc, json_object *parent, const char *key, int64_t value);
void ms_json_set_real(ms_document *doc, json_object *parent, const char *key, double value);
void ms_json_set_flag(ms_document *doc, json_object *parent, const char *key, bool value);
void ms_json_set_text(ms_document *doc, json_object *parent, const char *key, ms_text text);

// A whole list, at a tenth of the cost of appending each.
void ms_json_set_counts(ms_document *doc, json_object *parent, const char *key,
                        const uint64_t *counts, size_t n_counts);

// For a value that is JSON already.
void ms_json_set_literal(ms_document *doc, json_object *parent, const char *key, const char *json);

// The text as a JSON string, for a writer that builds no document. A failure shows in the arena.
ms_text ms_json_quote(ms_text text, ms_arena *arena);

// For a key that may hold any bytes.
void ms_json_set_count_at(ms_document *doc, json_object *parent, ms_text key, uint64_t count);

// Sets "source", and "variant" unless it is 0.
void ms_json_set_source(ms_document *doc, json_object *parent, ms_text name, unsigned variant);

#endif
