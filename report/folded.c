// Folded stacks, as flamegraph.pl reads them: "root;caller;leaf AMOUNT" on each line.
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "recording/code.h"
#include "report/frames.h"
#include "report/profile_figures.h"
#include "report/profile_formats.h"

// The reader would take a last word that is a number for a second amount.
static void write_frame(FILE *out, ms_text name) {
  const char *space = memrchr(name.data, ' ', name.size), *end = name.data + name.size;
  bool ends_in_number = space && space + 1 + strspn(space + 1, "0123456789.") == end;
  for (const char *at = name.data; at < end; at++) {
    if (*at == ';' || (at == space && ends_in_number))
      fprintf(out, "\\x%02X", *at);
    else
      fputc_unlocked(*at, out);
  }
}

// Stacks that differ only in lines or labels are one path. A path's key is its parent's number,
// which is its place in the map counted from 1, and then its function's.
static ms_map sum_paths(const Ms__Profile *profile, uint64_t *frameless, ms_arena *arena) {
  ms_map paths = {0};
  uint32_t *numbers = ms_arena_array(arena, profile->n_nodes + 1, sizeof *numbers);
  if (!numbers) return paths;
  for (size_t i = 0; i < profile->n_nodes; i++) {
    const Ms__StackNode *node = profile->nodes[i];
    const ms_map_entry *path =
        ms_map_at(&paths, arena, (uint64_t)numbers[node->parent] << 32 | node->function);
    if (!path) return paths;
    numbers[i + 1] = (uint32_t)(path - paths.entries) + 1;
  }
  for (size_t i = 0; i < profile->n_samples; i++) {
    const Ms__Sample *sample = profile->samples[i];
    uint32_t number = numbers[sample->node];
    uint64_t *sum = number && paths.entries ? &paths.entries[number - 1].count : frameless;
    *sum = ms_add_counts(*sum, ms_profile_weight_of(sample->weight).amount);
  }
  return paths;
}

static void write_paths(FILE *out, const ms_map *paths, const ms_text *frames, uint32_t *stack) {
  for (size_t i = 0; i < paths->size; i++) {
    if (paths->entries[i].count == 0) continue;
    size_t depth = 0;
    for (size_t number = i + 1; number; number = paths->entries[number - 1].key >> 32)
      stack[depth++] = (uint32_t)paths->entries[number - 1].key;
    while (depth-- > 0) {
      write_frame(out, frames[stack[depth] - 1]);
      fputc(depth ? ';' : ' ', out);
    }
    fprintf(out, "%" PRIu64 "\n", paths->entries[i].count);
  }
}

static void write_stackless(FILE *out, const char *name, uint64_t amount) {
  if (amount > 0) fprintf(out, "%s %" PRIu64 "\n", name, amount);
}

int ms_folded_write(FILE *out, const ms_report *report) {
  const Ms__Profile *profile = ms_next_profile(report, &(size_t){0});
  if (!profile) return 0;
  ms_names names = {0};
  uint64_t frameless = 0;
  const ms_text *frames = ms_name_frames(report->recording, profile, &names);
  ms_map paths = sum_paths(profile, &frameless, &names.arena);
  uint32_t *stack = ms_arena_array(&names.arena, paths.size, sizeof *stack);
  if (!names.arena.failed) write_paths(out, &paths, frames, stack);
  write_stackless(out, MS_NO_FRAME, frameless);
  ms_stackless rest[MS_N_STACKLESS];
  ms_list_stackless(profile, rest);
  for (size_t i = 0; i < MS_N_STACKLESS; i++)
    write_stackless(out, rest[i].name, rest[i].weight.amount);
  return ms_forget_names(&names) ? 0 : ENOMEM;
}
