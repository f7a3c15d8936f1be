#include "recording/timeline_merge.h"

#include <stdlib.h>
#include <sys/param.h>

#include "recording/code.h"
#include "recording/latency.h"

#define COPY_LIST(message, field, arena)                                                      \
  ((message).field = ms_arena_copy(arena, (message).n_##field ? (void *)(message).field : "", \
                                   (message).n_##field * sizeof *(message).field))

static Ms__SpanName *copy_name(const Ms__SpanName *name, ms_arena *arena) {
  Ms__SpanName copy = *name;
  copy.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&ms__span_name__descriptor);
  copy.text = ms_copy_bytes(name->text, arena);
  copy.place = ms_copy_bytes(name->place, arena);
  COPY_LIST(copy, buckets, arena);
  COPY_LIST(copy, counts, arena);
  return ms_arena_copy(arena, &copy, sizeof copy);
}

Ms__Timeline *ms_timeline_copy(const Ms__Timeline *timeline, ms_arena *arena) {
  Ms__Timeline copy = *timeline;
  copy.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&ms__timeline__descriptor);
  COPY_LIST(copy, event_kinds, arena);
  COPY_LIST(copy, event_names, arena);
  COPY_LIST(copy, event_tracks, arena);
  COPY_LIST(copy, event_depths, arena);
  COPY_LIST(copy, event_times, arena);
  COPY_LIST(copy, event_values, arena);
  copy.names = ms_arena_array(arena, copy.n_names, sizeof(void *));
  for (size_t i = 0; copy.names && i < copy.n_names; i++)
    copy.names[i] = copy_name(timeline->names[i], arena);
  copy.texts = ms_arena_array(arena, copy.n_texts, sizeof *copy.texts);
  for (size_t i = 0; copy.texts && i < copy.n_texts; i++)
    copy.texts[i] = ms_copy_bytes(timeline->texts[i], arena);
  return arena->failed ? NULL : ms_arena_copy(arena, &copy, sizeof copy);
}

void ms_timeline_rename(Ms__Timeline *timeline, const ms_renaming *renaming, ms_arena *arena) {
  for (size_t i = 0; renaming->from.size > 0 && i < timeline->n_names; i++) {
    Ms__SpanName *name = timeline->names[i];
    ms_text source = ms_source_of_place(ms_text_of_bytes(name->place));
    if (source.size > 0 && ms_is_place_in(ms_text_of_bytes(name->text), source))
      name->text = ms_copy_bytes(ms_rename_place(renaming, name->text), arena);
    name->place = ms_copy_bytes(ms_rename_place(renaming, name->place), arena);
  }
}

static int compare_names(const void *left, const void *right) {
  const Ms__SpanName *a = left, *b = right;
  return ms_text_compare(ms_text_of_bytes(a->text), ms_text_of_bytes(b->text))
             ?: ms_text_compare(ms_text_of_bytes(a->place), ms_text_of_bytes(b->place));
}

static int compare_totals(const void *left, const void *right) {
  const Ms__SpanName *a = left, *b = right;
  return MS_ASCENDING(b->total, a->total) ?: compare_names(a, b);
}

static Ms__SpanName sum_histograms(const Ms__SpanName *names, size_t count, ms_arena *arena) {
  if (count == 1) return *names;
  uint64_t counts[MS_BUCKETS] = {0};
  uint32_t buckets[MS_BUCKETS];
  Ms__SpanName sum = MS__SPAN_NAME__INIT;
  sum.text = names->text;
  sum.place = names->place;
  for (const Ms__SpanName *name = names; name < names + count; name++) {
    sum.total = ms_add_counts(sum.total, name->total);
    sum.longest = MAX(sum.longest, name->longest);
    for (size_t i = 0; i < name->n_buckets; i++)
      counts[name->buckets[i]] = ms_add_counts(counts[name->buckets[i]], name->counts[i]);
  }
  for (uint32_t bucket = 0; bucket < MS_BUCKETS; bucket++) {
    if (counts[bucket] == 0) continue;
    buckets[sum.n_buckets++] = bucket;
    counts[sum.n_counts++] = counts[bucket];
  }
  sum.buckets = ms_arena_copy(arena, buckets, sum.n_buckets * sizeof *buckets);
  sum.counts = ms_arena_copy(arena, counts, sum.n_counts * sizeof *counts);
  return sum;
}

Ms__SpanName *ms_sum_latencies(const Ms__Recording *recording, size_t *count, ms_arena *arena) {
  size_t room = 0, n_names = 0;
  for (size_t i = 0; i < recording->n_timelines; i++) room += recording->timelines[i]->n_names;
  Ms__SpanName *names = ms_arena_array(arena, room, sizeof *names);
  if (!names) return NULL;
  for (size_t i = 0; i < recording->n_timelines; i++) {
    const Ms__Timeline *timeline = recording->timelines[i];
    for (size_t j = 0; j < timeline->n_names; j++)
      if (timeline->names[j]->n_counts > 0) names[n_names++] = *timeline->names[j];
  }
  qsort(names, n_names, sizeof *names, compare_names);
  *count = 0;
  for (size_t first = 0, end = 0; first < n_names; first = end) {
    while (end < n_names && compare_names(&names[first], &names[end]) == 0) end++;
    names[(*count)++] = sum_histograms(&names[first], end - first, arena);
  }
  qsort(names, *count, sizeof *names, compare_totals);
  return arena->failed ? NULL : names;
}
