#include "instrument/snapshot.h"

#include <errno.h>
#include <string.h>

#include "instrument/facts.h"
#include "instrument/profiler.h"
#include "instrument/timeline/timeline.h"
#include "recording/file.h"

#define LUA_RELEASE_TEXT LUA_VERSION_MAJOR "." LUA_VERSION_MINOR "." LUA_VERSION_RELEASE

// The messages for one tally. It uses the first two only if it is the first of theirs.
typedef struct entry {
  Ms__Source source;
  Ms__Function function;
  Ms__Tally tally;
  XXH128_canonical_t digest;
} entry;

static int compare_tallies(const ms_tally *left, const ms_tally *right) {
  const ms_function *a = left->function, *b = right->function;
  if (a->source != b->source) return a->source->serial < b->source->serial ? -1 : 1;
  return (a > b) - (a < b);
}

// Lists the tallies in order of source and function. This sort, unlike qsort, needs no memory.
static ms_tally *list_tallies(ms_meter *meters, size_t n_meters, size_t *count) {
  ms_tally *list = NULL;
  for (ms_meter *meter = meters; meter < meters + n_meters; meter++) {
    *count += HASH_COUNT(meter->tallies);
    for (ms_tally *tally = meter->tallies; tally; tally = tally->hh.next)
      LL_PREPEND2(list, tally, next_in_snapshot);
  }
  LL_SORT2(list, compare_tallies, next_in_snapshot);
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
  message->code = (ProtobufCBinaryData){function->facts->encoded_size, function->facts->encoded};
  message->tallies = tallies;
  return message;
}

static Ms__Tally *describe_tally(entry *entry, ms_tally *tally) {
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

static Ms__Recording *describe_tallies(ms_tally *tallies, size_t count, const char *directory) {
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
  for (ms_tally *tally = tallies; tally; tally = tally->next_in_snapshot, entry++) {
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

Ms__Recording *ms_snapshot(ms_state *state, ms_meter *meters, size_t n_meters) {
  ms_fold(state);
  uint32_t kinds = 0;
  bool is_incomplete = false;
  for (const ms_meter *meter = meters; meter < meters + n_meters; meter++) {
    is_incomplete |= meter->incomplete;
    if (meter->used) kinds |= meter->kinds;
  }
  size_t count = 0;
  ms_tally *tallies = list_tallies(meters, n_meters, &count);
  Ms__Recording *recording = describe_tallies(tallies, count, state->directory);
  if (!recording) return NULL;
  recording->kinds = kinds;
  recording->is_incomplete = is_incomplete;
  return recording;
}

static int write_to(const Ms__Recording *recording, void *path) {
  return ms_recording_write(recording, path);
}

int ms_save_with_profiles(const Ms__Recording *recording, void *path) {
  return ms_profiler_lend(recording, write_to, path);
}

int ms_snapshot_save(ms_state *state, ms_meter *meters, size_t n_meters, uint32_t extras,
                     const char *path) {
  Ms__Recording *recording = ms_snapshot(state, meters, n_meters);
  if (!recording) return ENOMEM;
  int error = ms_timeline_lend(extras & MS__KIND__KIND_TIMELINE ? state->timeline : NULL, recording,
                               extras & MS__KIND__KIND_PROFILE ? ms_save_with_profiles : write_to,
                               (void *)path);
  ms_release(recording);
  return error;
}
