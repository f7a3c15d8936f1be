// Takes each event to the tracepoints that want it. Any callback may change any tracepoint.
#include <stdlib.h>
#include <string.h>

#include "instrument/audience.h"
#include "instrument/filter.h"
#include "instrument/silence.h"
#include "instrument/thread.h"
#include "vm/observer.h"

#define HOT static inline __attribute__((always_inline))

enum {
  CALL_EVENTS = MS_EVENT_CALL | MS_EVENT_C_CALL,
  COLLECTOR_EVENTS = MS_EVENT_GC_BEGIN | MS_EVENT_GC_END,
  UNWINDING_EVENTS = MS_EVENT_ERROR | MS_EVENT_CATCH | MS_EVENT_COROUTINE_END,
};
_Static_assert(MS_EVENT_RETURN == 2 * MS_EVENT_CALL && MS_EVENT_C_RETURN == 2 * MS_EVENT_C_CALL,
               "each return's bit follows its call's");

static unsigned with_return(unsigned type) {
  return type | 2 * (type & CALL_EVENTS);
}

HOT void deliver(moonscope_tracepoint *tp, ms_event *event, unsigned type, bool unwinding) {
  bool silence = type & COLLECTOR_EVENTS ? tp->callback.function(NULL, event, tp->callback.data)
                 : unwinding             ? ms_vm_call_back_safely(&tp->callback, event)
                                         : ms_vm_call_back(&tp->callback, event);
  if (silence) ms_tracepoint_silence(tp, event);
}

void ms_observe_silence(ms_callback *callback, const ms_event *event) {
  ms_tracepoint_silence((moonscope_tracepoint *)callback, event);
}

static __attribute__((noinline)) ms_open_calls *make_room_for_call(lua_State *L) {
  ms_open_calls *calls = ms_open_calls_of(ms_thread_of(L));
  size_t capacity = calls ? 2 * calls->capacity + 4 : 0;
  ms_open_call *items = calls ? realloc(calls->items, capacity * sizeof *items) : NULL;
  if (!items) ms_vm_raise_memory_error(L);
  calls->items = items;
  calls->capacity = capacity;
  return calls;
}

HOT void promise_return(const moonscope_tracepoint *tp, const ms_event *event) {
  ms_open_calls *calls = ms_open_calls_of(ms_fields_of(event->thread)->record);
  if (!calls || calls->count == calls->capacity) calls = make_room_for_call(event->thread);
  calls->items[calls->count++] = (ms_open_call){event->frame, tp->callback.id};
  ms_vm_watch_frame(event->frame, true);
}

static bool is_in_place(const ms_filter *filter, const ms_event *event, const ms_site *site) {
  if (site) return ms_site_events(site, filter->line) & event->type;
  return ms_filter_covers(filter, ms_vm_event_proto(event));
}

static bool is_in_thread(const ms_filter *filter, const ms_event *event) {
  const ms_thread *thread = ms_fields_of(event->thread)->record;
  return !filter->thread_id || (thread && thread->id == filter->thread_id);
}

// Returns whether the tracepoint wants such events at this place, in this thread or another.
HOT bool offer(ms_state *state, moonscope_tracepoint *tp, ms_event *event, unsigned type,
               const ms_site *site) {
  if (!(tp->live_events & with_return(type))) return false;
  if (tp->filter && !is_in_place(tp->filter, event, site)) return false;
  if (tp->silences && ms_is_silenced(&state->tracing, tp, event)) return false;
  if (tp->filter && !is_in_thread(tp->filter, event)) return true;
  if (tp->callback.events & 2 * (type & CALL_EVENTS)) promise_return(tp, event);
  if (tp->callback.events & type) deliver(tp, event, type, type & UNWINDING_EVENTS);
  return true;
}

// Offers an event to each tracepoint in turn, but not to those that are enabled meanwhile.
// Returns false if none wants it at this place.
static __attribute__((noinline)) bool offer_to_all(ms_state *state, ms_event *event,
                                                   ms_slots *slots, const ms_site *site) {
  const ms_tracing *tracing = &state->tracing;
  uint64_t after = 0, newest = tracing->clock;
  bool wanted = false;
  for (uint64_t version = 0; version != tracing->version;) {
    version = tracing->version;
    if (slots && !ms_audience_update(tracing, ms_vm_event_proto(event), slots))
      ms_vm_raise_memory_error(event->thread);
    if (slots && !slots->audience) break;
    moonscope_tracepoint *const *members = slots ? slots->audience->members : tracing->members;
    size_t count = slots ? slots->audience->n_members : tracing->n_members;
    for (size_t index = 0; index < count && version == tracing->version; index++) {
      moonscope_tracepoint *tp = members[index];
      if (tp->order <= after || tp->order > newest) continue;
      after = tp->order;
      wanted |= offer(state, tp, event, event->type, site);
    }
  }
  return wanted;
}

// One tracepoint is the usual case. Any that its callback enables starts with the next event.
HOT bool offer_on_edge(ms_state *state, ms_event *event, ms_event_type type, ms_slots *slots,
                       const ms_site *site) {
  const ms_audience *audience = slots->audience;
  event->type = type;
  if (audience && audience->version == state->tracing.version && audience->n_members == 1)
    return offer(state, audience->members[0], event, type, site);
  return offer_to_all(state, event, slots, site);
}

bool ms_observe_edge(ms_state *state, ms_event *event, ms_slots *slots, uint32_t slot,
                     unsigned fired) {
  const ms_site *site = &slots->audience->sites[slot];
  uint64_t version = state->tracing.version;
  unsigned events = site->events & ~fired, heard = slots->audience->events;
  bool wanted = fired != 0;
#define IS_DUE(type) \
  (events & (type) && (heard & with_return(type) || version != state->tracing.version))
  if (IS_DUE(MS_EVENT_BRANCH)) {
    event->test_pc = site->test_pc;
    event->jumps = site->jumps;
    wanted |= offer_on_edge(state, event, MS_EVENT_BRANCH, slots, site);
  }
  if (IS_DUE(MS_EVENT_CALL)) wanted |= offer_on_edge(state, event, MS_EVENT_CALL, slots, site);
  if (IS_DUE(MS_EVENT_LINE)) wanted |= offer_on_edge(state, event, MS_EVENT_LINE, slots, site);
  if (IS_DUE(MS_EVENT_INSTRUCTION))
    wanted |= offer_on_edge(state, event, MS_EVENT_INSTRUCTION, slots, site);
#undef IS_DUE
  return wanted || version != state->tracing.version;
}

bool ms_observe_event(ms_state *state, ms_event *event) {
  uint64_t version = state->tracing.version;
  return offer_to_all(state, event, NULL, NULL) || version != state->tracing.version;
}

// Removes the frame's first open call and returns its tracepoint's id. Sets `is_last` if that
// leaves none. Each goes before its callback runs, since that may fail and unwind the frame.
HOT uint64_t take_open_call(ms_open_calls *calls, ms_frame *frame, bool *is_last) {
  ms_open_call *last = &calls->items[--calls->count], *first = last;
  while (first > calls->items && first[-1].frame == frame) first--;
  uint64_t id = first->callback_id;
  *is_last = first == last;
  for (; first < last; first++) first[0] = first[1];
  if (*is_last) ms_vm_watch_frame(frame, false);
  return id;
}

HOT moonscope_tracepoint *find_member(const ms_tracing *tracing, uint64_t id) {
  for (size_t index = 0; index < tracing->n_members; index++)
    if (tracing->members[index]->callback.id == id) return tracing->members[index];
  return NULL;
}

void ms_observe_return(ms_thread *thread, ms_event *event) {
  ms_state *state = thread->state;
  bool unwinding = event->reason == MS_REASON_ERROR || event->reason == MS_REASON_CLOSE;
  for (bool is_last = false; !is_last;) {
    uint64_t id = take_open_call(&thread->head.open_calls, event->frame, &is_last);
    moonscope_tracepoint *tp = find_member(&state->tracing, id);
    if (!tp || state->engine->now.muted) continue;
    // Blocks above a lost frame stay open until the variables within them are closed.
    bool enabled = unwinding ? ms_tracepoint_enabled_below(
                                   tp, thread, ms_vm_frame_position(event->thread, event->frame))
                             : tp->enabled;
    // A call that was shown gets its return, even if the place has been silenced since.
    bool silenced = tp->silences && !(tp->callback.events & event->type / 2) &&
                    ms_is_silenced(&state->tracing, tp, event);
    if (enabled && !silenced) deliver(tp, event, MS_EVENT_RETURN, unwinding);
  }
}
