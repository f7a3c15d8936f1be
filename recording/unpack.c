#include "recording/unpack.h"

#include <string.h>

#include "recording/wire.h"

// The numbers here are those of recording.proto.
enum {
  SOURCE_TAG = MS_TAG(5, MS_BYTES),
  FUNCTION_TAG = MS_TAG(5, MS_BYTES),
  TALLY_TAG = MS_TAG(6, MS_BYTES),
};

static void *make_list(ms_wire message, uint64_t tag, ms_arena *arena) {
  return ms_arena_array(arena, ms_wire_count_fields(message, tag), sizeof(void *));
}

static Ms__Tally *unpack_tally(ms_wire wire, ms_arena *arena) {
  Ms__Tally *tally = ms_arena_take(arena, sizeof *tally);
  if (!tally) return NULL;
  *tally = (Ms__Tally)MS__TALLY__INIT;
  ms_wire counts = {0};
  for (ms_wire_field field; ms_wire_next(&wire, &field);) {
    if (field.tag == MS_TAG(1, MS_VARINT)) tally->kinds = field.number;
    if (field.tag == MS_TAG(2, MS_BYTES)) counts = field.content;
  }
  size_t count = tally->n_counts = ms_wire_count_varints(counts);
  uint64_t *values = tally->counts = ms_arena_take(arena, count * sizeof *values);
  for (size_t i = 0; values && i < count; i++) values[i] = ms_wire_varint(&counts);
  return values && !wire.failed && ms_wire_is_used_up(&counts) ? tally : NULL;
}

static Ms__Function *unpack_function(ms_wire wire, ms_arena *arena) {
  Ms__Function *function = ms_arena_take(arena, sizeof *function);
  if (!function) return NULL;
  *function = (Ms__Function)MS__FUNCTION__INIT;
  function->tallies = make_list(wire, TALLY_TAG, arena);
  if (!function->tallies) return NULL;
  for (ms_wire_field field; ms_wire_next(&wire, &field);) {
    switch (field.tag) {
    case MS_TAG(1, MS_VARINT): function->ordinal = field.number; break;
    case MS_TAG(2, MS_BYTES): function->name = ms_wire_bytes(field.content); break;
    case MS_TAG(3, MS_VARINT): function->line = field.number; break;
    case MS_TAG(4, MS_VARINT): function->last_line = field.number; break;
    case MS_TAG(5, MS_BYTES): function->code = ms_wire_bytes(field.content); break;
    case TALLY_TAG:
      function->tallies[function->n_tallies] = unpack_tally(field.content, arena);
      if (!function->tallies[function->n_tallies++]) return NULL;
    }
  }
  return wire.failed ? NULL : function;
}

static Ms__Source *unpack_source(ms_wire wire, ms_arena *arena) {
  Ms__Source *source = ms_arena_take(arena, sizeof *source);
  if (!source) return NULL;
  *source = (Ms__Source)MS__SOURCE__INIT;
  source->functions = make_list(wire, FUNCTION_TAG, arena);
  if (!source->functions) return NULL;
  for (ms_wire_field field; ms_wire_next(&wire, &field);) {
    switch (field.tag) {
    case MS_TAG(1, MS_BYTES): source->name = ms_wire_bytes(field.content); break;
    case MS_TAG(2, MS_VARINT): source->is_file = field.number != 0; break;
    case MS_TAG(3, MS_BYTES): source->digest = ms_wire_bytes(field.content); break;
    case MS_TAG(4, MS_BYTES): source->text = ms_wire_bytes(field.content); break;
    case FUNCTION_TAG:
      source->functions[source->n_functions] = unpack_function(field.content, arena);
      if (!source->functions[source->n_functions++]) return NULL;
    }
  }
  return wire.failed ? NULL : source;
}

// Every field that is not a source is gathered for protobuf-c.
Ms__Recording *ms_unpack_recording(ProtobufCBinaryData bytes, ms_arena *arena) {
  ms_wire wire = ms_wire_of(bytes);
  Ms__Source **sources = make_list(wire, SOURCE_TAG, arena);
  uint8_t *rest = ms_arena_take(arena, bytes.len), *rest_end = rest;
  if (!sources || !rest) return NULL;
  size_t n_sources = 0;
  ms_wire_field field;
  for (const uint8_t *start = wire.at; ms_wire_next(&wire, &field); start = wire.at) {
    if (field.tag == SOURCE_TAG) {
      sources[n_sources] = unpack_source(field.content, arena);
      if (!sources[n_sources++]) return NULL;
    } else {
      rest_end = mempcpy(rest_end, start, wire.at - start);
    }
  }
  ProtobufCAllocator allocator = ms_arena_allocator(arena);
  Ms__Recording *recording =
      wire.failed ? NULL : ms__recording__unpack(&allocator, rest_end - rest, rest);
  if (!recording) return NULL;
  recording->sources = sources;
  recording->n_sources = n_sources;
  return recording;
}
