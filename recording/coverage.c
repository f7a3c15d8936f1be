#include "recording/coverage.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>

#include "recording/code.h"
#include "recording/disabled.h"
#include "recording/map.h"

// A branch or a function. Two releases of Lua can compile one function differently, and then it
// stands twice in its source: sites that agree in all three numbers are one.
typedef struct site {
  unsigned line, ordinal, number;
  uint64_t counts[2];
  const Ms__Function *function;
} site;

typedef struct site_list {
  site *sites;
  size_t size;
} site_list;

typedef struct builder {
  ms_arena work;    // All below.
  ms_arena scratch; // One function's code.
  ms_disabled_lines disabled;
  ms_map lines;
  site_list branches, functions;
} builder;

static uint64_t count_of(const ms_code *code, size_t edge) {
  return ms_code_edge_count(code, edge, MS__KIND__KIND_COVERAGE);
}

static bool is_resumed(ms_edge edge) {
  return edge.flags & MS__EDGE_FLAG__EDGE_RESUMED;
}

// By pc, whether an instruction can run without a yield's help. NULL if memory runs out.
static bool *find_reachable(const ms_code *code, ms_arena *arena) {
  size_t n_places = code->n_instructions + 1, n_waiting = 0;
  bool *reachable = ms_arena_array(arena, n_places, sizeof *reachable);
  size_t *first_edge = ms_arena_array(arena, n_places, sizeof *first_edge);
  uint32_t *waiting = ms_arena_array(arena, n_places, sizeof *waiting);
  if (!reachable || !first_edge || !waiting) return NULL;
  for (size_t i = code->n_edges; i-- > 0;) first_edge[code->edges[i].origin] = i;
  reachable[0] = true;
  waiting[n_waiting++] = 0;
  while (n_waiting > 0) {
    uint32_t pc = waiting[--n_waiting];
    for (size_t i = first_edge[pc]; i < code->n_edges && code->edges[i].origin == pc; i++) {
      ms_edge edge = code->edges[i];
      if (is_resumed(edge) || reachable[edge.target]) continue;
      reachable[edge.target] = true;
      waiting[n_waiting++] = edge.target;
    }
  }
  return reachable;
}

static bool is_counted(const builder *b, unsigned line) {
  return line > 0 && !ms_is_disabled(b->disabled, line);
}

static void add_lines(builder *b, const ms_code *code, const bool *reachable) {
  for (size_t i = 0; i < code->n_edges; i++) {
    ms_edge edge = code->edges[i];
    unsigned line = code->instructions[edge.target].line;
    if (!(edge.flags & MS__EDGE_FLAG__EDGE_LINE) || !is_counted(b, line)) continue;
    uint64_t hits = count_of(code, i);
    if (hits == 0 && (is_resumed(edge) || !reachable[edge.origin])) continue;
    ms_map_entry *entry = ms_map_at(&b->lines, &b->work, line);
    if (entry) entry->count = ms_add_counts(entry->count, hits);
  }
}

static void add_branches(builder *b, const ms_code *code, const bool *reachable) {
  unsigned number = 0;
  uint32_t last_test = 0;
  for (size_t i = 0; i < code->n_edges; i++) {
    ms_edge edge = code->edges[i];
    unsigned line = code->instructions[edge.origin].line;
    if (!(edge.flags & (MS__EDGE_FLAG__EDGE_TRUE | MS__EDGE_FLAG__EDGE_FALSE))) continue;
    if (!reachable[edge.origin] || !is_counted(b, line)) continue;
    if (edge.origin != last_test)
      b->branches.sites[b->branches.size++] =
          (site){line, code->function->ordinal, .number = number++};
    last_test = edge.origin;
    site *test = &b->branches.sites[b->branches.size - 1];
    uint64_t *count = &test->counts[edge.flags & MS__EDGE_FLAG__EDGE_TRUE ? 0 : 1];
    *count = ms_add_counts(*count, count_of(code, i));
  }
}

static void add_calls(builder *b, const ms_code *code) {
  const Ms__Function *function = code->function;
  if (function->ordinal == 0 || ms_is_disabled(b->disabled, function->line)) return;
  site *added = &b->functions.sites[b->functions.size++];
  *added = (site){function->line, function->ordinal, .function = function};
  for (size_t i = 0; i < code->n_edges && code->edges[i].origin == 0; i++)
    added->counts[0] = ms_add_counts(added->counts[0], count_of(code, i));
}

static int add_function(builder *b, const Ms__Function *function, size_t n_opcodes) {
  ms_arena_reset(&b->scratch);
  ms_code code;
  int error = ms_code_decode(&code, function, n_opcodes, &b->scratch);
  if (error) return error;
  const bool *reachable = find_reachable(&code, &b->scratch);
  if (!reachable) return ENOMEM;
  add_lines(b, &code, reachable);
  add_branches(b, &code, reachable);
  add_calls(b, &code);
  return 0;
}

static int compare_lines(const void *left, const void *right) {
  const ms_line_hits *a = left, *b = right;
  return MS_ASCENDING(a->line, b->line);
}

static int compare_sites(const void *left, const void *right) {
  const site *a = left, *b = right;
  int order = MS_ASCENDING(a->line, b->line);
  if (!order) order = MS_ASCENDING(a->ordinal, b->ordinal);
  return order ?: MS_ASCENDING(a->number, b->number);
}

static void sort_and_join(site_list *list) {
  qsort(list->sites, list->size, sizeof *list->sites, compare_sites);
  size_t kept = 0;
  for (const site *next = list->sites; next < list->sites + list->size; next++) {
    if (kept == 0 || compare_sites(&list->sites[kept - 1], next) != 0) {
      list->sites[kept++] = *next;
      continue;
    }
    uint64_t *counts = list->sites[kept - 1].counts;
    for (size_t i = 0; i < 2; i++) counts[i] = ms_add_counts(counts[i], next->counts[i]);
  }
  list->size = kept;
}

static int publish(builder *b, ms_coverage *coverage, const Ms__Source *source, ms_arena *arena) {
  sort_and_join(&b->branches);
  sort_and_join(&b->functions);
  ms_line_hits *lines = ms_arena_array(arena, b->lines.size, sizeof *lines);
  ms_branch_hits *branches = ms_arena_array(arena, b->branches.size, sizeof *branches);
  ms_function_hits *functions = ms_arena_array(arena, b->functions.size, sizeof *functions);
  if (!lines || !branches || !functions) return ENOMEM;
  for (size_t i = 0; i < b->lines.size; i++)
    lines[i] = (ms_line_hits){b->lines.entries[i].key, b->lines.entries[i].count};
  qsort(lines, b->lines.size, sizeof *lines, compare_lines);
  for (size_t i = 0; i < b->branches.size; i++) {
    const site *test = &b->branches.sites[i];
    branches[i] = (ms_branch_hits){test->line, test->counts[0], test->counts[1]};
  }
  ms_text source_name = ms_text_of_bytes(source->name);
  source_name.size = MIN(source_name.size, MS_MAX_SOURCE_NAME);
  for (size_t i = 0; i < b->functions.size; i++) {
    const site *entry = &b->functions.sites[i];
    ms_text name = ms_name_function(entry->function, source_name, arena);
    if (!name.data) return ENOMEM;
    functions[i] = (ms_function_hits){name, entry->line, entry->counts[0]};
  }
  *coverage =
      (ms_coverage){lines, branches, functions, b->lines.size, b->branches.size, b->functions.size};
  return 0;
}

static int build(builder *b, ms_coverage *coverage, const Ms__Source *source, size_t n_opcodes,
                 ms_arena *arena) {
  size_t n_edges = 0;
  for (size_t i = 0; i < source->n_functions; i++)
    if (source->functions[i]->n_tallies > 0) n_edges += source->functions[i]->tallies[0]->n_counts;
  b->disabled = ms_find_disabled_lines(source, &b->work);
  b->branches.sites = ms_arena_array(&b->work, n_edges, sizeof(site));
  b->functions.sites = ms_arena_array(&b->work, source->n_functions, sizeof(site));
  int error = b->work.failed ? ENOMEM : 0;
  for (size_t i = 0; !error && i < source->n_functions; i++)
    if (ms_function_kinds(source->functions[i]) & MS__KIND__KIND_COVERAGE)
      error = add_function(b, source->functions[i], n_opcodes);
  if (!error && b->work.failed) error = ENOMEM;
  return error ?: publish(b, coverage, source, arena);
}

int ms_cover(ms_coverage *coverage, const Ms__Source *source, size_t n_opcodes, ms_arena *arena) {
  *coverage = (ms_coverage){0};
  builder b = {0};
  int error = build(&b, coverage, source, n_opcodes, arena);
  ms_arena_free(&b.work);
  ms_arena_free(&b.scratch);
  return error;
}
