#include "report/frames.h"

#include "recording/showing.h"
#include "recording/source.h"
#include "report/memory_stream.h"
#include "report/versions.h"

ms_text ms_shown_text(ms_text text, ms_arena *arena) {
  char *shown = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&shown, &size);
  if (out) ms_text_show(out, text);
  return ms_close_into_arena(out, &shown, &size, arena);
}

static uint64_t key_of(const Ms__ProfileFunction *function) {
  return ms_text_hash(ms_text_of_bytes(function->name), 0);
}

static ms_text with_place(const Ms__ProfileFunction *function, const ms_versions *versions,
                          ms_arena *arena) {
  ms_named_source source = {.name = ms_text_of_bytes(function->source),
                            .variant = ms_variant_of(versions, function)};
  ms_text place = ms_name_place(&source, function->line, arena);
  return ms_text_join(ms_text_join(ms_text_of_bytes(function->name), " (", place, arena), ")",
                      ms_text_of(""), arena);
}

ms_text *ms_name_frames(const Ms__Recording *recording, const Ms__Profile *profile,
                        ms_names *names) {
  ms_arena *arena = &names->arena;
  const ms_versions versions = ms_number_versions(recording, arena);
  ms_map uses = {0};
  for (size_t i = 0; i < profile->n_functions; i++) {
    ms_map_entry *entry = ms_map_at(&uses, arena, key_of(profile->functions[i]));
    if (entry) entry->count++;
  }
  ms_text *frames = ms_arena_array(arena, profile->n_functions, sizeof *frames);
  for (size_t i = 0; frames && i < profile->n_functions; i++) {
    const Ms__ProfileFunction *function = profile->functions[i];
    bool needs_place = function->source.len > 0 && ms_map_count(&uses, key_of(function)) > 1;
    ms_text name =
        needs_place ? with_place(function, &versions, arena) : ms_text_of_bytes(function->name);
    frames[i] = ms_unique_name(names, name.size ? ms_shown_text(name, arena) : ms_text_of("?"));
  }
  return arena->failed ? NULL : frames;
}

void ms_list_stackless(const Ms__Profile *profile, ms_stackless list[MS_N_STACKLESS]) {
  list[0] = (ms_stackless){"(dropped)", ms_profile_weight_of(profile->dropped)};
  list[1] = (ms_stackless){"(unplaced)", ms_profile_weight_of(profile->unplaced)};
}
