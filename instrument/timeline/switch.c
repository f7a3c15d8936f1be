// Making, starting, stopping and clearing a timeline.
#include <stdlib.h>

#include "instrument/filter.h"
#include "instrument/locks.h"
#include "instrument/timeline/spans.h"
#include "instrument/whole_run.h"
#include "recording/durations.h"

static __attribute__((noinline)) moonscope_timeline *new_timeline(lua_State *L) {
  ms_state *state = ms_state_of(L);
  moonscope_timeline *tl = calloc(1, sizeof *tl);
  if (!tl) return NULL;
  tl->state = state;
  ms_lock_init(&tl->mutex);
  tl->options.size = sizeof tl->options;
  ms_run_lock(state);
  state->timeline = tl;
  ms_run_unlock(state);
  return tl;
}

moonscope_timeline *moonscope_timeline_of(lua_State *L) {
  return ms_state_of(L)->timeline ?: new_timeline(L);
}

bool moonscope_parse_duration(const char *text, uint64_t *nanoseconds) {
  return ms_parse_duration(text, nanoseconds);
}

bool moonscope_parse_keep(const char *text, moonscope_timeline_options *options) {
  return ms_parse_keep(text, &options->keep_over, &options->keep_percentile);
}

// Takes over `slots`, and moves the newest events there.
static void move_ring(ms_ring *ring, ms_ring_slot *slots, uint64_t capacity) {
  uint64_t next = MS_READ(ring->next),
           kept = ring->slots ? MIN(next - ms_ring_oldest(ring), capacity - 1) : 0;
  ms_ring moved = {next - kept, slots, capacity - 1};
  for (uint64_t number = next - kept; number < next; number++)
    ms_ring_write(&moved, ms_ring_read(ring, number));
  free(ring->slots);
  ring->slots = slots;
  ring->mask = moved.mask;
}

static bool prepare_tables(moonscope_timeline *tl) {
  ms_lock(&tl->mutex);
  bool has_blank_entry = MS_OWN(tl->n_entries) > 0 || ms_add_span_entry(tl);
  bool is_ready = has_blank_entry && ms_span_names_prepare(&tl->names);
  ms_unlock(&tl->mutex);
  return is_ready;
}

// Leaves `slots` alone if the ring has that capacity already. Returns false if memory ran out.
static bool allocate_for(const ms_ring *ring, uint64_t capacity, ms_ring_slot **slots) {
  return (ring->slots && ring->mask == capacity - 1) || (*slots = calloc(capacity, sizeof **slots));
}

static const char *complete(const moonscope_timeline *tl, moonscope_timeline_options *options) {
  if (options->size < sizeof *options) return "the options' size field is not set";
  if (options->capacity == 0)
    options->capacity = tl->options.capacity ?: MOONSCOPE_DEFAULT_CAPACITY;
  if (options->capacity < MOONSCOPE_MIN_CAPACITY || options->capacity > MOONSCOPE_MAX_CAPACITY)
    return "the capacity must be 256 to 16777216 events";
  if (!(options->keep_percentile >= 0 && options->keep_percentile < 100))
    return "the percentile to keep must be above 0 and below 100";
  if (options->keep_percentile > 0 && options->keep_over > 0)
    return "keep takes a duration or a percentile, not both";
  options->capacity = UINT32_C(1) << (32 - __builtin_clz(options->capacity - 1));
  return NULL;
}

static bool are_same(const moonscope_timeline_options *a, const moonscope_timeline_options *b) {
  return a->capacity == b->capacity && a->calls == b->calls && a->min_duration == b->min_duration &&
         a->keep_over == b->keep_over && a->keep_percentile == b->keep_percentile;
}

static void stop(moonscope_timeline *tl) {
  if (tl->is_recording) ms_spans_interrupt(tl);
  tl->is_recording = false;
}

// All that can fail comes before the stop.
static const char *start(moonscope_timeline *tl, lua_State *L,
                         const moonscope_timeline_options *options) {
  if (tl->is_recording && are_same(&tl->options, options)) return NULL;
  if (!prepare_tables(tl)) return MS_NO_MEMORY;
  moonscope_tracepoint *follower = NULL;
  const char *refusal = options->calls ? ms_new_call_follower(tl, L, &follower) : NULL;
  if (refusal) return refusal;
  bool is_selective = options->keep_over > 0 || options->keep_percentile > 0;
  ms_ring_slot *slots = NULL, *waiting_slots = NULL;
  if (!allocate_for(&tl->ring, options->capacity, &slots) ||
      (is_selective && !allocate_for(&tl->waiting, options->capacity, &waiting_slots))) {
    free(slots);
    if (follower) moonscope_tracepoint_disable(follower);
    return MS_NO_MEMORY;
  }

  ms_tick_scale scale = ms_tick_scale_at_start();
  ms_set_call_follower(tl, follower);
  stop(tl);
  ms_lock(&tl->mutex);
  tl->scale = scale;
  tl->options = *options;
  if (slots) {
    tl->first_whole = MAX(tl->first_whole, ms_ring_oldest(&tl->ring));
    move_ring(&tl->ring, slots, options->capacity);
  }
  if (waiting_slots) move_ring(&tl->waiting, waiting_slots, options->capacity);
  ms_unlock(&tl->mutex);
  tl->is_selective = is_selective;
  if (options->keep_percentile > 0) ms_forget_percentiles(&tl->names);
  tl->is_recording = true;
  return NULL;
}

const char *moonscope_timeline_start(moonscope_timeline *tl, lua_State *L,
                                     const moonscope_timeline_options *options) {
  moonscope_timeline_options chosen = options ? *options : tl->options;
  const char *refusal = complete(tl, &chosen);
  if (!refusal && !tl->is_reserved) refusal = start(tl, L, &chosen);
  tl->script_thinks_it_runs |= !refusal;
  return refusal;
}

void ms_timeline_reserve(lua_State *L, const moonscope_timeline_options *options) {
  moonscope_timeline *tl = moonscope_timeline_of(L);
  if (!tl || moonscope_timeline_start(tl, L, options)) ms_vm_raise_memory_error(L);
  tl->is_reserved = true;
  tl->script_thinks_it_runs = false;
}

void moonscope_timeline_stop(moonscope_timeline *tl) {
  tl->script_thinks_it_runs = false;
  if (tl->is_reserved) return;
  ms_set_call_follower(tl, NULL);
  stop(tl);
}

bool moonscope_timeline_running(const moonscope_timeline *tl) {
  return tl->is_reserved ? tl->script_thinks_it_runs : tl->is_recording;
}

void ms_timeline_wipe(moonscope_timeline *tl) {
  ms_lock(&tl->mutex);
  tl->first_event = MS_READ(tl->ring.next);
  MS_PUBLISH(tl->lost, 0);
  ms_clear_latencies(&tl->names);
  ms_unlock(&tl->mutex);
  for (uint32_t number = 0; tl->is_selective && number < MS_OWN(tl->n_entries); number++)
    ms_forget_contents(ms_open_span_at(tl, number));
}

void moonscope_timeline_clear(moonscope_timeline *tl) {
  if (!tl->is_reserved) ms_timeline_wipe(tl);
}

void ms_timeline_free(moonscope_timeline *tl) {
  if (!tl) return;
  ms_lock(&tl->mutex); // A snapshot may be under way.
  ms_unlock(&tl->mutex);
  for (uint32_t block = 0; MS_NEAR_SPANS + block * MS_SPAN_BLOCK < MS_READ(tl->n_entries); block++)
    free(tl->blocks[block]);
  free(tl->blocks);
  ms_span_names_free(&tl->names);
  free(tl->ring.slots);
  free(tl->waiting.slots);
  free(tl);
}
