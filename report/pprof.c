// A profile as pprof reads it: a gzipped message of pprof.proto.
#define ZLIB_CONST

#include <errno.h>
#include <sys/param.h>
#include <zlib.h>

#include "report/frames.h"
#include "report/pprof.pb-c.h"
#include "report/profile_figures.h"
#include "report/profile_formats.h"

enum { GZIP_WINDOW = MAX_WBITS + 16, MEMORY_LEVEL = 8, MAPPING = 1, MOST_VALUES = 3 };

typedef struct writer {
  ProtobufCBuffer base;
  FILE *out;
  z_stream gzip;
  const Ms__Profile *profile;
  bool is_alloc;
  ms_map strings, locations; // An entry's count is its number, from 1.
  uint64_t n_functions;
  ms_names names;
  ms_arena scratch; // For one sample.
} writer;

static void compress_bytes(writer *w, const uint8_t *data, size_t size, int flush) {
  w->gzip.next_in = data;
  w->gzip.avail_in = (uInt)size;
  do {
    uint8_t packed[4096];
    w->gzip.next_out = packed;
    w->gzip.avail_out = sizeof packed;
    deflate(&w->gzip, flush);
    fwrite(packed, 1, sizeof packed - w->gzip.avail_out, w->out);
  } while (w->gzip.avail_out == 0);
  w->gzip.next_out = NULL;
}

static void append(ProtobufCBuffer *base, size_t size, const uint8_t *data) {
  compress_bytes((writer *)base, data, size, Z_NO_FLUSH);
}

// Adds one item to one of the profile's lists.
#define EMIT(w, list, item)                             \
  do {                                                  \
    Pprof__Profile piece = PPROF__PROFILE__INIT;        \
    piece.n_##list = 1;                                 \
    piece.list = &(__typeof__(*piece.list)[]){item}[0]; \
    pprof__profile__pack_to_buffer(&piece, &(w)->base); \
  } while (0)

static int64_t add_string(writer *w, ms_text text) {
  ms_map_entry *entry = ms_map_at(&w->strings, &w->names.arena, ms_text_hash(text, 0));
  if (!entry) return 0;
  if (entry->count == 0) {
    entry->count = w->strings.size;
    EMIT(w, strings, ms_bytes_of_text(ms_shown_text(text, &w->names.arena)));
  }
  return (int64_t)entry->count - 1;
}

static uint64_t add_function(writer *w, ms_text name, ms_text source, uint32_t line) {
  Pprof__Function function = PPROF__FUNCTION__INIT;
  function.id = ++w->n_functions;
  function.name = add_string(w, name);
  function.filename = add_string(w, source);
  function.start_line = line;
  EMIT(w, functions, &function);
  return function.id;
}

static uint64_t add_location(writer *w, uint64_t function, uint32_t line_number) {
  ms_map_entry *entry = ms_map_at(&w->locations, &w->names.arena, function << 32 | line_number);
  if (!entry || entry->count > 0) return entry ? entry->count : 0;
  Pprof__Line line = PPROF__LINE__INIT;
  line.function = function;
  line.line = line_number;
  Pprof__Location location = PPROF__LOCATION__INIT;
  location.id = entry->count = w->locations.size;
  location.mapping = MAPPING;
  location.line = &line;
  EMIT(w, locations, &location);
  return location.id;
}

static uint64_t add_stand_in(writer *w, const char *name) {
  return add_location(w, add_function(w, ms_text_of(name), ms_text_of(""), 0), 0);
}

static int64_t clamped(uint64_t value) {
  return (int64_t)MIN(value, INT64_MAX);
}

static Pprof__ValueType add_sample_type(writer *w, const char *name, const char *unit) {
  Pprof__ValueType type = PPROF__VALUE_TYPE__INIT;
  type.type = add_string(w, ms_text_of(name));
  type.unit = add_string(w, ms_text_of(unit));
  EMIT(w, sample_types, &type);
  return type;
}

// The last sample type is the one that pprof shows by default.
static void add_header(writer *w) {
  const Ms__Profile *profile = w->profile;
  add_string(w, ms_text_of(""));
  add_sample_type(w, "samples", "count");
  if (w->is_alloc) add_sample_type(w, "alloc_objects", "count");
  Pprof__ValueType amount = w->is_alloc
                                ? add_sample_type(w, "alloc_space", "bytes")
                                : add_sample_type(w, ms_mode_names[profile->mode], "nanoseconds");
  Pprof__Profile header = PPROF__PROFILE__INIT;
  header.duration = clamped(profile->duration);
  header.period_type = &amount;
  header.period = profile->hz ? 1000000000 / profile->hz : 0;
  if (w->is_alloc) header.period = clamped(profile->interval);
  pprof__profile__pack_to_buffer(&header, &w->base);
  Pprof__Mapping mapping = PPROF__MAPPING__INIT;
  mapping.id = MAPPING;
  mapping.has_functions = mapping.has_filenames = mapping.has_line_numbers = true;
  EMIT(w, mappings, &mapping);
}

static void add_labels(writer *w, Pprof__Sample *sample, const Ms__LabelSet *set) {
  Pprof__Label *labels = ms_arena_array(&w->scratch, set->n_labels, sizeof *labels);
  sample->labels = ms_arena_array(&w->scratch, set->n_labels, sizeof(void *));
  for (size_t i = 0; labels && sample->labels && i < set->n_labels; i++) {
    pprof__label__init(sample->labels[sample->n_labels++] = &labels[i]);
    labels[i].key = add_string(w, ms_text_of_bytes(set->labels[i]->key));
    labels[i].value = add_string(w, ms_text_of_bytes(set->labels[i]->value));
  }
}

static void add_sample(writer *w, uint64_t *stack, size_t depth, ms_profile_weight weight,
                       uint32_t label_set) {
  int64_t values[MOST_VALUES];
  Pprof__Sample sample = PPROF__SAMPLE__INIT;
  sample.locations = stack;
  sample.n_locations = depth;
  sample.values = values;
  values[sample.n_values++] = clamped(weight.samples);
  if (w->is_alloc) values[sample.n_values++] = clamped(weight.objects);
  values[sample.n_values++] = clamped(weight.amount);
  ms_arena_reset(&w->scratch);
  if (label_set) add_labels(w, &sample, w->profile->label_sets[label_set - 1]);
  w->names.arena.failed |= w->scratch.failed;
  EMIT(w, samples, &sample);
}

static void add_samples(writer *w) {
  const Ms__Profile *profile = w->profile;
  uint64_t *stack = ms_arena_array(&w->names.arena, profile->n_nodes + 1, sizeof *stack);
  if (!stack) return;
  uint64_t no_frame = add_stand_in(w, MS_NO_FRAME);
  for (size_t i = 0; i < profile->n_samples; i++) {
    const Ms__Sample *sample = profile->samples[i];
    size_t depth = 0;
    for (uint32_t number = sample->node; number; number = profile->nodes[number - 1]->parent)
      stack[depth++] =
          add_location(w, profile->nodes[number - 1]->function, profile->nodes[number - 1]->line);
    if (depth == 0) stack[depth++] = no_frame;
    add_sample(w, stack, depth, ms_profile_weight_of(sample->weight), sample->label_set);
  }
  ms_stackless rest[MS_N_STACKLESS];
  ms_list_stackless(profile, rest);
  for (size_t i = 0; i < MS_N_STACKLESS; i++)
    if (rest[i].weight.amount > 0)
      add_sample(w, &(uint64_t){add_stand_in(w, rest[i].name)}, 1, rest[i].weight, 0);
}

int ms_pprof_write(FILE *out, const ms_report *report) {
  const Ms__Profile *profile = ms_next_profile(report, &(size_t){0});
  if (!profile) return 0;
  writer w = {.base.append = append, .out = out, .profile = profile};
  w.is_alloc = profile->mode == MS__PROFILE_MODE__MODE_ALLOC;
  if (deflateInit2(&w.gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    return ENOMEM;
  add_header(&w);
  const ms_text *frames = ms_name_frames(report->recording, profile, &w.names);
  for (size_t i = 0; frames && i < profile->n_functions; i++)
    add_function(&w, frames[i], ms_text_of_bytes(profile->functions[i]->source),
                 profile->functions[i]->line);
  add_samples(&w);
  compress_bytes(&w, NULL, 0, Z_FINISH);
  deflateEnd(&w.gzip);
  ms_arena_free(&w.scratch);
  return ms_forget_names(&w.names) ? 0 : ENOMEM;
}
