// A ring of events with one writer, which any thread can read while it is being written.
// The writer never waits: a reader copies, and then drops whatever was overwritten meanwhile.
#ifndef MS_TIMELINE_RING_H
#define MS_TIMELINE_RING_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MS_PUBLISH(place, value) atomic_store_explicit(&(place), value, memory_order_release)
#define MS_READ(place) atomic_load_explicit(&(place), memory_order_acquire)
#define MS_OWN(place) atomic_load_explicit(&(place), memory_order_relaxed) // For the writer.

typedef struct ms_ring_event {
  uint64_t what;  // See ms_what.
  uint64_t where; // The track, and above it how far back the same outermost span's last event is.
  uint64_t time;  // In ticks. For a tag, its span's start.
  uint64_t value; // A span's end, a link, a tag's value, or the size of its text.
} ms_ring_event;

// A text tag is followed by events of this kind, whose other three words hold its bytes.
enum { MS_MORE_TEXT = 0xFF, MS_TEXT_PER_EVENT = 3 * sizeof(uint64_t) };

static inline uint64_t ms_what(unsigned kind, uint32_t depth, uint32_t name) {
  return kind | depth << 8 | (uint64_t)name << 32;
}

static inline unsigned ms_kind_in(uint64_t what) {
  return what & 0xFF;
}

static inline uint32_t ms_depth_in(uint64_t what) {
  return (uint32_t)what >> 8;
}

static inline uint32_t ms_name_in(uint64_t what) {
  return (uint32_t)(what >> 32);
}

typedef struct ms_ring_slot {
  _Atomic uint64_t what, where, time, value;
} ms_ring_slot;

// Events are numbered from 0 for as long as the ring lives.
typedef struct ms_ring {
  _Atomic uint64_t next;
  ms_ring_slot *slots;
  uint64_t mask; // The capacity, a power of two, less 1.
} ms_ring;

static inline void ms_ring_write(ms_ring *ring, ms_ring_event event) {
  uint64_t number = MS_OWN(ring->next);
  ms_ring_slot *slot = &ring->slots[number & ring->mask];
  MS_PUBLISH(slot->what, event.what);
  MS_PUBLISH(slot->where, event.where);
  MS_PUBLISH(slot->time, event.time);
  MS_PUBLISH(slot->value, event.value);
  MS_PUBLISH(ring->next, number + 1);
}

static inline ms_ring_event ms_ring_read(const ms_ring *ring, uint64_t number) {
  ms_ring_slot *slot = &ring->slots[number & ring->mask];
  return (ms_ring_event){MS_READ(slot->what), MS_READ(slot->where), MS_READ(slot->time),
                         MS_READ(slot->value)};
}

// The oldest event that is whole. The one before it shares a slot with the next to be written.
static inline uint64_t ms_ring_oldest(const ms_ring *ring) {
  uint64_t next = MS_READ(ring->next);
  return next > ring->mask ? next - ring->mask : 0;
}

#endif
