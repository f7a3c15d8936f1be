// Reads a timeline into a recording's message, while its state may be writing more.
#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "instrument/locks.h"
#include "instrument/timeline/timeline.h"

// Allocations that are released together.
typedef struct pool {
  void *newest; // Each starts with a pointer to the one before.
  bool failed;
} pool;

static void *take(pool *pool, size_t count, size_t size) {
  void **block = ms_allocate(sizeof(void *) + count * size);
  pool->failed |= !block;
  if (!block) return NULL;
  *block = pool->newest;
  pool->newest = block;
  return block + 1;
}

static void release_all(pool *pool) {
  for (void **block; (block = pool->newest);) {
    pool->newest = *block;
    ms_release(block);
  }
}

static size_t copy_open_spans(const moonscope_timeline *tl, uint32_t n_entries,
                              ms_ring_event *out) {
  size_t count = 0;
  for (uint32_t number = 1; number < n_entries; number++) {
    const ms_open_span *span = ms_open_span_at(tl, number);
    uint64_t start = MS_READ(span->start);
    out[count] = (ms_ring_event){MS_READ(span->what) | MS__EVENT_KIND__EVENT_UNFINISHED,
                                 MS_READ(span->track), start, 0};
    count += start != 0 && MS_READ(span->start) == start; // Or else the entry has been used again.
  }
  return count;
}

// Copies from the newest backward, so a writer that laps the reader costs only the oldest.
static size_t copy_ring(const moonscope_timeline *tl, ms_ring_event *end, size_t room,
                        uint64_t *dropped) {
  uint64_t next = MS_READ(tl->ring.next), first = MAX(tl->first_event, tl->first_whole);
  size_t count = 0;
  for (; count < room && next - count > first; count++) {
    uint64_t number = next - count - 1;
    *(end - count - 1) = ms_ring_read(&tl->ring, number);
    if (count % 64 == 0 && number < ms_ring_oldest(&tl->ring)) break;
  }
  uint64_t oldest = ms_ring_oldest(&tl->ring);
  count = MIN(count, next > oldest ? next - oldest : 0);
  *dropped = next - count - tl->first_event + MS_READ(tl->lost) + MS_READ(tl->names.n_uncounted);
  return count;
}

// Packs a text into the space of the events that carried it. Returns false if some are missing.
static bool gather_text(ms_ring_event *tag, const ms_ring_event *end, ProtobufCBinaryData *text) {
  size_t n_events = (tag->value + MS_TEXT_PER_EVENT - 1) / MS_TEXT_PER_EVENT;
  if (n_events >= (size_t)(end - tag)) return false;
  *text = (ProtobufCBinaryData){tag->value, (uint8_t *)(tag + 1)};
  for (size_t index = 0; index < n_events; index++) {
    uint64_t words[3] = {tag[index + 1].where, tag[index + 1].time, tag[index + 1].value};
    memcpy(text->data + index * sizeof words, words, sizeof words);
  }
  return true;
}

// Leaves out what began after `cut`, since the spans around that may be missing.
static void add_events(Ms__Timeline *t, const ms_tick_scale *scale, ms_ring_event *event,
                       const ms_ring_event *end, uint64_t cut) {
  for (; event < end; event++) {
    unsigned kind = ms_kind_in(event->what);
    if (kind == MS_MORE_TEXT || event->time > cut) continue;
    bool is_span =
        (kind & ~(unsigned)MS__EVENT_KIND__EVENT_UNFINISHED) <= MS__EVENT_KIND__EVENT_SUSPENDED;
    bool has_text = kind == MS__EVENT_KIND__EVENT_TEXT_TAG;
    if (has_text && !gather_text(event, end, &t->texts[t->n_texts])) return;
    uint64_t time = ms_time_of(scale, event->time);
    size_t at = t->n_event_kinds++;
    t->event_kinds[at] = kind;
    t->event_names[at] = ms_name_in(event->what);
    t->event_tracks[at] = (uint32_t)event->where;
    t->event_depths[at] = ms_depth_in(event->what);
    t->event_times[at] = time;
    t->event_values[at] = has_text  ? t->n_texts++
                          : is_span ? ms_time_of(scale, event->value) - time
                                    : event->value;
    if (has_text) event += (event->value + MS_TEXT_PER_EVENT - 1) / MS_TEXT_PER_EVENT;
  }
}

static bool describe_events(const moonscope_timeline *tl, Ms__Timeline *t, pool *pool) {
  uint64_t cut = MS_READ(tl->latest);
  uint32_t n_entries = MS_READ(tl->n_entries);
  size_t room = MIN(tl->ring.mask, MS_READ(tl->ring.next) - tl->first_event + n_entries + 4096);
  ms_ring_event *open = take(pool, n_entries + 1, sizeof *open),
                *ring = take(pool, room, sizeof *ring);
  if (pool->failed) return false;
  // In this order, a span that ends meanwhile is in both lists rather than neither.
  size_t n_open = copy_open_spans(tl, n_entries, open);
  size_t n_ring = copy_ring(tl, ring + room, room, &t->dropped), count = n_open + n_ring;
  uint64_t latest = MS_READ(tl->latest) + tl->scale.least_step, now = ms_ticks(&tl->scale);
  for (size_t index = 0; index < n_open; index++) open[index].value = MAX(now, latest);

  t->event_kinds = take(pool, count, sizeof *t->event_kinds);
  t->event_names = take(pool, count, sizeof *t->event_names);
  t->event_tracks = take(pool, count, sizeof *t->event_tracks);
  t->event_depths = take(pool, count, sizeof *t->event_depths);
  t->event_times = take(pool, count, sizeof *t->event_times);
  t->event_values = take(pool, count, sizeof *t->event_values);
  t->texts = take(pool, n_ring, sizeof *t->texts);
  if (pool->failed) return false;
  ms_tick_scale scale = ms_tick_scale_now(tl->scale);
  add_events(t, &scale, ring + room - n_ring, ring + room, cut);
  add_events(t, &scale, open, open + n_open, cut);
  t->n_event_names = t->n_event_tracks = t->n_event_depths = t->n_event_times = t->n_event_values =
      t->n_event_kinds;
  return true;
}

static void add_latency(Ms__SpanName *message, uint64_t nanoseconds) {
  uint32_t bucket = ms_bucket_of(nanoseconds);
  size_t at = 0;
  while (at < message->n_buckets && message->buckets[at] < bucket) at++;
  if (at == message->n_buckets || message->buckets[at] != bucket) {
    for (size_t index = message->n_buckets; index > at; index--) {
      message->buckets[index] = message->buckets[index - 1];
      message->counts[index] = message->counts[index - 1];
    }
    message->n_counts = ++message->n_buckets;
    message->buckets[at] = bucket;
    message->counts[at] = 0;
  }
  message->counts[at]++;
  message->total += nanoseconds;
  message->longest = MAX(message->longest, nanoseconds);
}

static void copy_histogram(const ms_span_name *name, Ms__SpanName *message) {
  for (unsigned octave = 0; octave < MS_OCTAVES; octave++) {
    _Atomic uint64_t *counts = MS_READ(name->octaves[octave]);
    for (unsigned index = 0; counts && index < MS_OCTAVE_BUCKETS; index++) {
      uint64_t count = MS_READ(counts[index]);
      if (count == 0) continue;
      message->buckets[message->n_buckets++] = octave * MS_OCTAVE_BUCKETS + index;
      message->counts[message->n_counts++] = count;
    }
  }
  message->total = MS_READ(name->total);
  message->longest = MS_READ(name->longest);
}

typedef struct workspace {
  uint64_t counts[MS_BUCKETS], waiting[MS_LATENCY_BATCH];
  uint32_t buckets[MS_BUCKETS];
} workspace;

static void *copy_of(pool *pool, const void *items, size_t count, size_t size) {
  void *copy = count > 0 ? take(pool, count, size) : NULL;
  return copy ? memcpy(copy, items, count * size) : NULL;
}

static void describe_name(const ms_span_names *names, uint32_t number, Ms__SpanName *message,
                          workspace *work, pool *pool) {
  const ms_span_name *name = names->by_number[number];
  uint8_t *text = (uint8_t *)name->text;
  ms__span_name__init(message);
  message->text = (ProtobufCBinaryData){name->size, text};
  if (name->place_size)
    message->place = (ProtobufCBinaryData){name->place_size, text + name->size + 1};
  message->buckets = work->buckets;
  message->counts = work->counts;
  copy_histogram(name, message);
  for (size_t index = ms_waiting_latencies(names, number, work->waiting); index-- > 0;)
    add_latency(message, work->waiting[index]);
  message->buckets = copy_of(pool, work->buckets, message->n_buckets, sizeof *work->buckets);
  message->counts = copy_of(pool, work->counts, message->n_counts, sizeof *work->counts);
}

// After the events, so that every name that they use is there.
static bool describe_names(const moonscope_timeline *tl, Ms__Timeline *t, pool *pool) {
  t->n_names = MS_READ(tl->names.count);
  t->names = take(pool, t->n_names, sizeof(Ms__SpanName *));
  Ms__SpanName *messages = take(pool, t->n_names, sizeof *messages);
  workspace *work = take(pool, 1, sizeof *work);
  for (uint32_t number = 0; number < t->n_names && !pool->failed; number++)
    describe_name(&tl->names, number, t->names[number] = &messages[number], work, pool);
  return !pool->failed;
}

int ms_timeline_lend(moonscope_timeline *tl, const Ms__Recording *recording,
                     int (*use)(const Ms__Recording *recording, void *data), void *data) {
  if (!tl) return use(recording, data);
  if (!ms_lock_patiently(&tl->mutex)) return EDEADLK;
  Ms__Recording with_timeline = *recording;
  Ms__Timeline timeline = MS__TIMELINE__INIT, *timelines = &timeline;
  pool pool = {0};
  if (tl->options.capacity > 0 && describe_events(tl, &timeline, &pool) &&
      describe_names(tl, &timeline, &pool)) {
    timeline.process = (uint32_t)getpid();
    timeline.keep_over = tl->options.keep_over;
    timeline.keep_percentile = tl->options.keep_percentile;
    timeline.min_duration = tl->options.min_duration;
    with_timeline.kinds |= MS__KIND__KIND_TIMELINE;
    with_timeline.timelines = &timelines;
    with_timeline.n_timelines = 1;
  }
  int error = pool.failed ? ENOMEM : use(&with_timeline, data);
  release_all(&pool);
  pthread_mutex_unlock(&tl->mutex);
  return error;
}
