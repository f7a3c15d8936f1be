#include "recording/merge.h"

#include <errno.h>
#include <search.h>
#include <string.h>

#include "recording/code.h"
#include "recording/source.h"

// Each starts with its message, so a tree of them can be searched with a bare message.
typedef struct merged_source {
  Ms__Source message;
  void *functions; // A tsearch tree.
  size_t n_functions;
} merged_source;

typedef struct merged_function {
  Ms__Function message;
  Ms__Tally *tallies[MS_ALL_KINDS]; // At most one for each set of kinds.
} merged_function;

static int compare_sources(const void *a, const void *b) {
  return ms_source_compare(a, b);
}

// Two releases of Lua can compile one text differently, and then their counts must stay apart.
static int compare_functions(const void *left, const void *right) {
  const Ms__Function *a = left, *b = right;
  if (a->ordinal != b->ordinal) return a->ordinal < b->ordinal ? -1 : 1;
  return ms_text_compare(ms_text_of_bytes(a->code), ms_text_of_bytes(b->code));
}

// A failure shows in the arena.
static ProtobufCBinaryData copy_bytes(ms_merge *merge, ProtobufCBinaryData bytes) {
  uint8_t *copy = ms_arena_copy(&merge->arena, bytes.data, bytes.len);
  return (ProtobufCBinaryData){copy ? bytes.len : 0, copy};
}

static char *copy_string(ms_merge *merge, const char *string) {
  return ms_arena_copy(&merge->arena, string, strlen(string));
}

static merged_source *find_source(ms_merge *merge, const Ms__Source *source) {
  merged_source **found = tfind(source, &merge->sources, compare_sources);
  if (found) return *found;
  merged_source *added = ms_arena_array(&merge->arena, 1, sizeof *added);
  if (!added) return NULL;
  ms__source__init(&added->message);
  added->message.name = copy_bytes(merge, source->name);
  added->message.is_file = source->is_file;
  added->message.digest = copy_bytes(merge, source->digest);
  if (merge->arena.failed || !tsearch(added, &merge->sources, compare_sources)) return NULL;
  merge->n_sources++;
  return added;
}

static Ms__Function *find_function(ms_merge *merge, merged_source *source,
                                   const Ms__Function *function) {
  Ms__Function **found = tfind(function, &source->functions, compare_functions);
  if (found) return *found;
  merged_function *added = ms_arena_array(&merge->arena, 1, sizeof *added);
  if (!added) return NULL;
  ms__function__init(&added->message);
  added->message.ordinal = function->ordinal;
  added->message.name = copy_bytes(merge, function->name);
  added->message.line = function->line;
  added->message.last_line = function->last_line;
  added->message.code = copy_bytes(merge, function->code);
  added->message.tallies = added->tallies;
  if (merge->arena.failed || !tsearch(added, &source->functions, compare_functions)) return NULL;
  source->n_functions++;
  return &added->message;
}

static Ms__Tally *find_tally(ms_merge *merge, Ms__Function *function, uint32_t kinds,
                             size_t n_counts) {
  for (size_t i = 0; i < function->n_tallies; i++)
    if (function->tallies[i]->kinds == kinds) return function->tallies[i];
  Ms__Tally *added = ms_arena_array(&merge->arena, 1, sizeof *added);
  uint64_t *counts = ms_arena_array(&merge->arena, n_counts, sizeof *counts);
  if (!added || !counts) return NULL;
  ms__tally__init(added);
  added->kinds = kinds;
  added->n_counts = n_counts;
  added->counts = counts;
  return function->tallies[function->n_tallies++] = added;
}

static int add_tally(ms_merge *merge, Ms__Function *function, const Ms__Tally *tally) {
  uint32_t kinds = tally->kinds & MS_ALL_KINDS;
  if (kinds == 0) return 0;
  Ms__Tally *sum = find_tally(merge, function, kinds, tally->n_counts);
  if (!sum) return ENOMEM;
  if (sum->n_counts != tally->n_counts) return EBADMSG;
  for (size_t i = 0; i < tally->n_counts; i++)
    sum->counts[i] = ms_add_counts(sum->counts[i], tally->counts[i]);
  return 0;
}

static int add_source(void *context, const Ms__Source *source) {
  ms_merge *merge = context;
  merged_source *sum = find_source(merge, source);
  if (!sum) return ENOMEM;
  if (sum->message.text.len == 0 && source->text.len > 0)
    sum->message.text = copy_bytes(merge, source->text);
  for (size_t i = 0; i < source->n_functions; i++) {
    const Ms__Function *function = source->functions[i];
    Ms__Function *function_sum = find_function(merge, sum, function);
    if (!function_sum) return ENOMEM;
    for (size_t j = 0; j < function->n_tallies; j++) {
      int error = add_tally(merge, function_sum, function->tallies[j]);
      if (error) return error;
    }
  }
  return merge->arena.failed ? ENOMEM : 0;
}

static int adopt_header(ms_merge *merge, const Ms__Recording *first) {
  Ms__Recording *sum = &merge->sum;
  ms__recording__init(sum);
  sum->format_version = MS_FORMAT_VERSION;
  sum->lua_release = copy_string(merge, first->lua_release);
  sum->directory = copy_bytes(merge, first->directory);
  sum->opcodes = ms_arena_array(&merge->arena, first->n_opcodes, sizeof(char *));
  for (; sum->opcodes && sum->n_opcodes < first->n_opcodes; sum->n_opcodes++)
    sum->opcodes[sum->n_opcodes] = copy_string(merge, first->opcodes[sum->n_opcodes]);
  return merge->arena.failed ? ENOMEM : 0;
}

static int check_opcodes(const Ms__Recording *sum, const Ms__Recording *recording) {
  if (sum->n_opcodes != recording->n_opcodes) return MS_OTHER_OPCODES;
  for (size_t i = 0; i < sum->n_opcodes; i++)
    if (strcmp(sum->opcodes[i], recording->opcodes[i]) != 0) return MS_OTHER_OPCODES;
  return 0;
}

int ms_merge_add(ms_merge *merge, const Ms__Recording *recording) {
  int error = merge->n_recordings++ == 0 ? adopt_header(merge, recording)
                                         : check_opcodes(&merge->sum, recording);
  merge->sum.kinds |= recording->kinds & MS_ALL_KINDS;
  for (size_t i = 0; !error && i < recording->n_sources; i++)
    error = add_source(merge, recording->sources[i]);
  return error;
}

static int add_rest(void *merge, const Ms__Recording *rest) {
  return ms_merge_add(merge, rest);
}

int ms_merge_add_file(ms_merge *merge, const char *path) {
  return ms_recording_read(path, (ms_recording_visitor){add_source, add_rest, merge});
}

static void list_function(const void *node, VISIT visit, void *context) {
  if (visit != postorder && visit != leaf) return;
  Ms__Source *source = context;
  source->functions[source->n_functions++] = *(Ms__Function *const *)node;
}

static void list_source(const void *node, VISIT visit, void *context) {
  if (visit != postorder && visit != leaf) return;
  ms_merge *merge = context;
  merged_source *source = *(merged_source *const *)node;
  merge->sum.sources[merge->sum.n_sources++] = &source->message;
  source->message.n_functions = 0;
  source->message.functions = ms_arena_array(&merge->arena, source->n_functions, sizeof(void *));
  if (source->message.functions) twalk_r(source->functions, list_function, &source->message);
}

const Ms__Recording *ms_merge_result(ms_merge *merge) {
  merge->sum.sources = ms_arena_array(&merge->arena, merge->n_sources, sizeof(void *));
  if (!merge->sum.sources) return NULL;
  merge->sum.n_sources = 0;
  twalk_r(merge->sources, list_source, merge);
  return merge->arena.failed ? NULL : &merge->sum;
}

static void leave_to_arena(void *function) {
  (void)function;
}

static void destroy_functions(void *source) {
  tdestroy(((merged_source *)source)->functions, leave_to_arena);
}

void ms_merge_free(ms_merge *merge) {
  tdestroy(merge->sources, destroy_functions);
  ms_arena_free(&merge->arena);
  *merge = (ms_merge){0};
}
