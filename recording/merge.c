#include "recording/merge.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "recording/checkout.h"
#include "recording/code.h"
#include "recording/path.h"
#include "recording/source.h"
#include "recording/timeline_merge.h"

// Sources and functions are in maps by hash. One whose key is taken has the next that is free.

typedef struct merged_function {
  Ms__Function message;
  const Ms__Source *source;
} merged_function;

enum { MAX_TWINS_ASKED = 8, N_MODES = MS__PROFILE_MODE__MODE_ALLOC + 1 };

// A failure shows in the arena.
static ProtobufCBinaryData keep_text(ms_merge *merge, ms_text text) {
  return ms_copy_bytes(ms_bytes_of_text(text), &merge->arena);
}

static ProtobufCBinaryData keep_bytes(ms_merge *merge, ProtobufCBinaryData bytes) {
  return merge->owns_input ? bytes : keep_text(merge, ms_text_of_bytes(bytes));
}

static char *copy_string(ms_merge *merge, const char *string) {
  return ms_arena_copy(&merge->arena, string, strlen(string));
}

// Returns a list of `count` pointers with room for one more. Its capacity is a power of two.
static void *with_room(ms_merge *merge, void *list, size_t count) {
  if (count & (count - 1)) return list;
  void *grown = ms_arena_take(&merge->arena, (count ? 2 * count : 1) * sizeof(void *));
  return grown && count > 0 ? memcpy(grown, list, count * sizeof(void *)) : grown;
}

static bool are_equal(ProtobufCBinaryData a, ProtobufCBinaryData b) {
  return ms_text_compare(ms_text_of_bytes(a), ms_text_of_bytes(b)) == 0;
}

// A file's folder is no part of its key, so that it can be found under another and be renamed.
static uint64_t key_of_source(const Ms__Source *source) {
  ms_text name = ms_text_of_bytes(source->name);
  return ms_text_hash(source->is_file ? ms_path_last(name) : name,
                      ms_text_hash(ms_text_of_bytes(source->digest), 0));
}

static Ms__Source *find_source(ms_merge *merge, const Ms__Source *source) {
  ms_map_entry *entry;
  uint64_t key = key_of_source(source);
  while ((entry = ms_map_at(&merge->sources, &merge->arena, key++)) && entry->item)
    if (ms_source_compare(entry->item, source) == 0) return entry->item;
  Ms__Source *added = ms_arena_take(&merge->arena, sizeof *added);
  if (!entry || !added) return NULL;
  *added = (Ms__Source)MS__SOURCE__INIT;
  added->name = keep_bytes(merge, source->name);
  added->is_file = source->is_file;
  added->digest = keep_bytes(merge, source->digest);
  return entry->item = added;
}

// Two releases of Lua can compile one text differently, and then their counts must stay apart.
static int compare_functions(const Ms__Function *a, const Ms__Function *b) {
  return MS_ASCENDING(a->ordinal, b->ordinal)
             ?: ms_text_compare(ms_text_of_bytes(a->code), ms_text_of_bytes(b->code));
}

static Ms__Function *find_function(ms_merge *merge, Ms__Source *source,
                                   const Ms__Function *function) {
  ms_map_entry *entry;
  uint64_t key = (uintptr_t)source + function->ordinal * UINT64_C(0x9E3779B97F4A7C15);
  while ((entry = ms_map_at(&merge->functions, &merge->arena, key++)) && entry->item) {
    merged_function *found = entry->item;
    if (found->source == source && compare_functions(&found->message, function) == 0)
      return &found->message;
  }
  merged_function *added = ms_arena_take(&merge->arena, sizeof *added);
  source->functions = with_room(merge, source->functions, source->n_functions);
  if (!entry || !added || !source->functions) return NULL;
  *added = (merged_function){MS__FUNCTION__INIT, source};
  added->message.ordinal = function->ordinal;
  added->message.name = keep_bytes(merge, function->name);
  added->message.line = function->line;
  added->message.last_line = function->last_line;
  added->message.code = keep_bytes(merge, function->code);
  entry->item = added;
  return source->functions[source->n_functions++] = &added->message;
}

static int add_first_tally(ms_merge *merge, Ms__Function *function, const Ms__Tally *tally) {
  Ms__Tally *added = ms_arena_take(&merge->arena, sizeof *added);
  function->tallies = with_room(merge, function->tallies, function->n_tallies);
  if (!added || !function->tallies) return ENOMEM;
  *added = (Ms__Tally)MS__TALLY__INIT;
  added->kinds = tally->kinds & MS_TALLY_KINDS;
  added->n_counts = tally->n_counts;
  ProtobufCBinaryData counts = {tally->n_counts * sizeof(uint64_t), (uint8_t *)tally->counts};
  added->counts = (uint64_t *)keep_bytes(merge, counts).data;
  function->tallies[function->n_tallies++] = added;
  return merge->arena.failed ? ENOMEM : 0;
}

static int add_tally(ms_merge *merge, Ms__Function *function, const Ms__Tally *tally) {
  uint32_t kinds = tally->kinds & MS_TALLY_KINDS;
  if (kinds == 0) return 0;
  size_t index = 0;
  while (index < function->n_tallies && function->tallies[index]->kinds != kinds) index++;
  if (index == function->n_tallies) return add_first_tally(merge, function, tally);
  Ms__Tally *sum = function->tallies[index];
  if (sum->n_counts != tally->n_counts) return EBADMSG;
  for (size_t i = 0; i < tally->n_counts; i++)
    sum->counts[i] = ms_add_counts(sum->counts[i], tally->counts[i]);
  return 0;
}

static int add_source(ms_merge *merge, const Ms__Source *source) {
  Ms__Source *sum = find_source(merge, source);
  if (!sum) return ENOMEM;
  if (sum->text.len == 0 && source->text.len > 0) sum->text = keep_bytes(merge, source->text);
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
  sum->directory = keep_bytes(merge, first->directory);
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

static ms_alignment align(ms_merge *merge, const Ms__Recording *recording) {
  ms_ballot ballot = {ms_text_of_bytes(recording->directory),
                      ms_text_of_bytes(merge->sum.directory), .arena = &merge->names};
  for (size_t i = 0; i < recording->n_sources; i++) {
    const Ms__Source *source = recording->sources[i];
    uint64_t key = key_of_source(source);
    for (size_t asked = 0; source->is_file && asked < MAX_TWINS_ASKED; asked++) {
      const ms_map_entry *entry = ms_map_find(&merge->sources, key + asked);
      if (!entry) break;
      const Ms__Source *twin = entry->item;
      if (twin->is_file && are_equal(twin->digest, source->digest))
        ms_ballot_add(&ballot, ms_text_of_bytes(source->name), ms_text_of_bytes(twin->name));
    }
  }
  for (size_t i = 0; i < recording->n_profiles; i++)
    for (size_t mode = 0; mode < N_MODES; mode++)
      ms_profile_sum_vote(&merge->profiles[mode], recording->profiles[i], &ballot);
  return ms_ballot_result(&ballot);
}

// Names the merge's files relative to a folder that holds its directory.
static void raise_directory(ms_merge *merge, ms_text raised) {
  ms_text directory = ms_text_of_bytes(merge->sum.directory);
  if (raised.size == directory.size) return;
  ms_renaming renaming = {directory, raised, {directory, directory}, &merge->names};
  for (size_t i = 0; i < merge->sources.size; i++) {
    Ms__Source *source = merge->sources.entries[i].item;
    if (!source->is_file) continue;
    source->name = keep_text(merge, ms_rename_file(&renaming, ms_text_of_bytes(source->name)));
  }
  for (size_t mode = 0; mode < N_MODES; mode++)
    ms_profile_sum_rename(&merge->profiles[mode], &renaming, &merge->arena);
  for (size_t i = 0; i < merge->sum.n_timelines; i++)
    ms_timeline_rename(merge->sum.timelines[i], &renaming, &merge->arena);
  merge->sum.directory.len = raised.size;
}

static ms_renaming make_place_for(ms_merge *merge, const Ms__Recording *recording) {
  ms_alignment alignment = align(merge, recording);
  ms_text own = ms_text_of_bytes(recording->directory);
  ms_text place = ms_align_path(alignment, own, &merge->names);
  ms_text directory = ms_text_of_bytes(merge->sum.directory);
  while (directory.size > 0 && !ms_path_is_within(place, directory))
    directory = ms_path_parent(directory);
  raise_directory(merge, directory);
  return (ms_renaming){own, directory, alignment, &merge->names};
}

// Where the directory is unknown or the root, names are absolute and stay as they are.
static bool is_from_elsewhere(const ms_merge *merge, const Ms__Recording *recording) {
  return merge->sum.directory.len > 1 && recording->directory.len > 1 &&
         !are_equal(merge->sum.directory, recording->directory);
}

static int add_timeline(ms_merge *merge, Ms__Timeline *timeline, const ms_renaming *renaming) {
  Ms__Recording *sum = &merge->sum;
  if (!merge->owns_input) timeline = ms_timeline_copy(timeline, &merge->arena);
  sum->timelines = with_room(merge, sum->timelines, sum->n_timelines);
  if (!timeline || !sum->timelines) return ENOMEM;
  ms_timeline_rename(timeline, renaming, &merge->arena);
  sum->timelines[sum->n_timelines++] = timeline;
  return 0;
}

static int add_contents(ms_merge *merge, const Ms__Recording *recording) {
  ms_arena_reset(&merge->names);
  ms_renaming renaming = {.arena = &merge->names};
  if (is_from_elsewhere(merge, recording)) renaming = make_place_for(merge, recording);
  int error = 0;
  for (size_t i = 0; !error && i < recording->n_sources; i++) {
    Ms__Source renamed = *recording->sources[i];
    if (renamed.is_file)
      renamed.name = ms_bytes_of_text(ms_rename_file(&renaming, ms_text_of_bytes(renamed.name)));
    error = merge->names.failed ? ENOMEM : add_source(merge, &renamed);
  }
  for (size_t i = 0; !error && i < recording->n_profiles; i++) {
    const Ms__Profile *profile = recording->profiles[i];
    error = ms_profile_sum_add(&merge->profiles[profile->mode], profile, &renaming, &merge->arena);
  }
  for (size_t i = 0; !error && i < recording->n_timelines; i++)
    error = add_timeline(merge, recording->timelines[i], &renaming);
  return error ?: merge->names.failed || merge->arena.failed ? ENOMEM : 0;
}

int ms_merge_add(ms_merge *merge, const Ms__Recording *recording) {
  int error = merge->n_recordings++ == 0 ? adopt_header(merge, recording)
                                         : check_opcodes(&merge->sum, recording);
  merge->sum.is_incomplete |= recording->is_incomplete;
  merge->sum.lacks_states |= recording->lacks_states;
  merge->sum.kinds |= recording->kinds & MS_ALL_KINDS;
  return error ?: add_contents(merge, recording);
}

int ms_merge_add_file(ms_merge *merge, const char *path) {
  ms_arena_reset(&merge->file);
  merge->owns_input = merge->n_recordings == 0;
  const Ms__Recording *recording;
  int error = ms_recording_read(path, merge->owns_input ? &merge->arena : &merge->file, &recording);
  if (!error) error = ms_merge_add(merge, recording);
  merge->owns_input = false;
  return error;
}

static int compare_listed_sources(const void *a, const void *b) {
  return ms_source_compare(*(Ms__Source *const *)a, *(Ms__Source *const *)b);
}

static int compare_listed_functions(const void *a, const void *b) {
  return compare_functions(*(Ms__Function *const *)a, *(Ms__Function *const *)b);
}

const Ms__Recording *ms_merge_result(ms_merge *merge) {
  Ms__Recording *sum = &merge->sum;
  sum->n_sources = merge->sources.size;
  sum->sources = ms_arena_array(&merge->arena, sum->n_sources, sizeof(void *));
  sum->profiles = ms_arena_array(&merge->arena, N_MODES, sizeof(void *));
  sum->n_profiles = 0;
  for (size_t mode = 0; sum->profiles && mode < N_MODES; mode++)
    if (merge->profiles[mode].n_profiles > 0)
      sum->profiles[sum->n_profiles++] =
          ms_profile_sum_result(&merge->profiles[mode], &merge->arena);
  if (merge->arena.failed) return NULL;
  for (size_t i = 0; i < sum->n_sources; i++) {
    Ms__Source *source = sum->sources[i] = merge->sources.entries[i].item;
    if (source->n_functions > 1)
      qsort(source->functions, source->n_functions, sizeof(void *), compare_listed_functions);
  }
  qsort(sum->sources, sum->n_sources, sizeof(void *), compare_listed_sources);
  return sum;
}

bool ms_merge_is_empty(const ms_merge *merge) {
  for (size_t mode = 0; mode < N_MODES; mode++)
    if (merge->profiles[mode].n_profiles > 0) return false;
  return merge->functions.size == 0 && merge->sum.n_timelines == 0;
}

void ms_merge_free(ms_merge *merge) {
  ms_arena_free(&merge->arena);
  ms_arena_free(&merge->file);
  ms_arena_free(&merge->names);
  *merge = (ms_merge){0};
}
