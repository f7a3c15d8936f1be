#include "report/versions.h"

#include <endian.h>
#include <string.h>

#include "recording/source.h"

static uint64_t key_of(ProtobufCBinaryData name, uint64_t version) {
  return ms_text_hash(ms_text_of_bytes(name), version);
}

// A profile knows a version by the low half of its digest, which is the second.
static uint64_t version_of(const Ms__Source *source) {
  uint64_t halves[2] = {0};
  if (source->digest.len == sizeof halves) memcpy(halves, source->digest.data, sizeof halves);
  return be64toh(halves[1]);
}

ms_versions ms_number_versions(const Ms__Recording *recording, ms_arena *arena) {
  ms_versions versions = {0};
  const ms_named_source *sources = ms_name_sources(recording, arena);
  for (size_t i = 0; sources && i < recording->n_sources; i++) {
    const Ms__Source *source = sources[i].source;
    ms_map_entry *total = ms_map_at(&versions.totals, arena, key_of(source->name, 0));
    ms_map_entry *number =
        ms_map_at(&versions.numbers, arena, key_of(source->name, version_of(source)));
    if (!total || !number) break;
    total->count++;
    number->count = sources[i].variant;
  }
  for (size_t i = 0; i < recording->n_profiles; i++) {
    for (size_t j = 0; j < recording->profiles[i]->n_functions; j++) {
      const Ms__ProfileFunction *function = recording->profiles[i]->functions[j];
      uint64_t key = key_of(function->source, function->version);
      if (ms_map_find(&versions.numbers, key)) continue;
      ms_map_entry *total = ms_map_at(&versions.totals, arena, key_of(function->source, 0));
      ms_map_entry *number = ms_map_add(&versions.numbers, arena, key);
      if (total && number) number->count = ++total->count;
    }
  }
  return versions;
}

unsigned ms_variant_of(const ms_versions *versions, const Ms__ProfileFunction *function) {
  if (ms_map_count(&versions->totals, key_of(function->source, 0)) < 2) return 0;
  return (unsigned)ms_map_count(&versions->numbers, key_of(function->source, function->version));
}
