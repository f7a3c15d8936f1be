#include "instrument/snapshot.h"

#include <errno.h>
#include <string.h>

#include "instrument/facts.h"
#include "instrument/profiler.h"
#include "instrument/timeline/timeline.h"
#include "recording/code.h"

#define LUA_RELEASE_TEXT LUA_VERSION_MAJOR "." LUA_VERSION_MINOR "." LUA_VERSION_RELEASE

typedef struct listed_tally {
  uint64_t serial; // Its source's.
  ms_function *function;
  uint64_t *counts;
  uint32_t kinds;
  struct listed_tally *next;
} listed_tally;

// The messages for one tally. It uses the first two only if it is the first of theirs.
typedef struct entry {
  Ms__Source source;
  Ms__Function function;
  Ms__Tally tally;
  XXH128_canonical_t digest;
} entry;

static int compare_tallies(const listed_tally *a, const listed_tally *b) {
  return MS_ASCENDING(a->serial, b->serial) ?: MS_ASCENDING(a->function, b->function);
}

static size_t count_tallies(const ms_meter *meter, uint32_t kinds) {
  size_t count = 0;
  for (uint32_t each = 1; each <= MS_TALLY_KINDS; each++)
    if (each & kinds) count += HASH_COUNT(meter->tallies[each]);
  return count;
}

// Lists the tallies in order of source and function. This sort, unlike qsort, needs no heap.
static listed_tally *list_tallies(const ms_meter *meter, uint32_t kinds, listed_tally *room) {
  listed_tally *list = NULL;
  for (uint32_t each = 1; each <= MS_TALLY_KINDS; each++) {
    for (ms_tally *tally = meter->tallies[each]; each & kinds && tally; tally = tally->hh.next) {
      *room = (listed_tally){tally->function->source->serial, tally->function, tally->counts,
                             each & kinds, list};
      list = room++;
    }
  }
  LL_SORT(list, compare_tallies);
  return list;
}

static ProtobufCBinaryData bytes_of(const char *text) {
  return (ProtobufCBinaryData){text ? strlen(text) : 0, (uint8_t *)text};
}

static Ms__Source *describe_source(entry *entry, const ms_source *source,
                                   Ms__Function **functions) {
  Ms__Source *message = &entry->source;
  ms__source__init(message);
  XXH128_canonicalFromHash(&entry->digest, source->key.content);
  message->name = bytes_of(source->name);
  message->is_file = source->is_file;
  message->digest = (ProtobufCBinaryData){sizeof entry->digest.digest, entry->digest.digest};
  message->text =
      (ProtobufCBinaryData){source->text ? source->text_size : 0, (uint8_t *)source->text};
  message->functions = functions;
  return message;
}

static Ms__Function *describe_function(entry *entry, const ms_function *function,
                                       Ms__Tally **tallies) {
  Ms__Function *message = &entry->function;
  ms__function__init(message);
  message->ordinal = (uint32_t)(function - function->source->functions);
  message->name = bytes_of(function->name);
  message->line = (uint32_t)function->facts->line;
  message->last_line = (uint32_t)function->facts->last_line;
  message->code = function->facts->code;
  message->tallies = tallies;
  return message;
}

static Ms__Tally *describe_tally(entry *entry, const listed_tally *tally) {
  ms__tally__init(&entry->tally);
  entry->tally.kinds = tally->kinds;
  entry->tally.n_counts = tally->function->facts->n_edges;
  entry->tally.counts = tally->counts;
  return &entry->tally;
}

void ms_describe_empty_recording(Ms__Recording *recording, const char *directory) {
  ms__recording__init(recording);
  recording->format_version = MS_FORMAT_VERSION;
  recording->lua_release = LUA_RELEASE_TEXT;
  recording->n_opcodes = MS_OPCODE_COUNT;
  recording->opcodes = (char **)ms_opcode_names;
  recording->directory = bytes_of(directory);
}

static Ms__Recording *describe_tallies(const listed_tally *tallies, size_t count,
                                       const char *directory) {
  Ms__Recording *recording =
      ms_allocate(sizeof *recording + count * (sizeof(entry) + 3 * sizeof(void *)));
  if (!recording) return NULL;
  ms_describe_empty_recording(recording, directory);
  entry *entry = (void *)(recording + 1);
  recording->sources = (void *)(entry + count);
  Ms__Function **functions = (void *)(recording->sources + count), *function = NULL;
  Ms__Tally **tally_messages = (void *)(functions + count);
  Ms__Source *source = NULL;
  const ms_function *previous = NULL;
  for (const listed_tally *tally = tallies; tally; tally = tally->next, entry++) {
    if (!previous || tally->function->source != previous->source) {
      source = describe_source(entry, tally->function->source, functions);
      recording->sources[recording->n_sources++] = source;
    }
    if (!previous || tally->function != previous) {
      function = *functions++ = describe_function(entry, tally->function, tally_messages);
      source->n_functions++;
    }
    *tally_messages++ = describe_tally(entry, tally);
    function->n_tallies++;
    previous = tally->function;
  }
  return recording;
}

Ms__Recording *ms_snapshot(ms_state *state, const ms_meter *meter, uint32_t kinds) {
  ms_fold(state);
  size_t count = count_tallies(meter, kinds);
  listed_tally *room = ms_allocate((count + 1) * sizeof *room);
  if (!room) return NULL;
  Ms__Recording *recording =
      describe_tallies(list_tallies(meter, kinds, room), count, state->directory);
  ms_release(room);
  if (!recording) return NULL;
  recording->kinds = meter->used & kinds;
  recording->is_incomplete = (meter->incomplete & kinds) != 0;
  return recording;
}

static int write_to(const Ms__Recording *recording, void *path) {
  return ms_recording_write(recording, path);
}

int ms_save_with_profiles(const Ms__Recording *recording, void *path) {
  return ms_profiler_lend(recording, write_to, path);
}

int ms_snapshot_save(ms_state *state, const ms_meter *meter, uint32_t kinds, const char *path) {
  Ms__Recording *recording = ms_snapshot(state, meter, kinds);
  if (!recording) return ENOMEM;
  int error = ms_timeline_lend(kinds & MS__KIND__KIND_TIMELINE ? state->timeline : NULL, recording,
                               kinds & MS__KIND__KIND_PROFILE ? ms_save_with_profiles : write_to,
                               (void *)path);
  ms_release(recording);
  return error;
}
