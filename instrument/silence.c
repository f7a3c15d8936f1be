#include "instrument/silence.h"

#include <stdlib.h>

#include "instrument/sources.h"
#include "vm/vm.h"

typedef struct place {
  uint64_t tracepoint_id;
  uint64_t source;   // A hash, so that the place outlasts the source's record.
  uint64_t function; // An ordinal, or the address of a C function.
  uint32_t type;
  uint32_t within;
} place;

typedef struct ms_silence {
  place place;
  UT_hash_handle hh;
  struct ms_silence *next; // Of the same tracepoint.
} silence;

// A function's call and return are one place, which keeps them in balance.
static place place_of(const moonscope_tracepoint *tp, const ms_event *event) {
  place place = {tp->callback.id, 0, ms_vm_event_c_function(event), event->type, 0};
  const ms_proto *proto = ms_vm_event_proto(event);
  const ms_function *function = proto ? ms_vm_function_of(proto) : NULL;
  if (function) {
    place.source = function->source->key.content.low64 ^ function->source->key.name.high64;
    place.function = (uint64_t)(function - function->source->functions);
  }
  switch (event->type) {
  case MS_EVENT_CALL:
  case MS_EVENT_RETURN:
  case MS_EVENT_C_CALL:
  case MS_EVENT_C_RETURN: place.type = MS_EVENT_CALL; break;
  case MS_EVENT_LINE: place.within = (uint32_t)ms_vm_event_line(event); break;
  case MS_EVENT_BRANCH: place.within = 2 * (uint32_t)event->test_pc + event->jumps; break;
  default: place.within = (uint32_t)ms_vm_event_pc(event);
  }
  return place;
}

bool ms_is_silenced(const ms_tracing *tracing, const moonscope_tracepoint *tp,
                    const ms_event *event) {
  place key = place_of(tp, event);
  const silence *found;
  HASH_FIND(hh, tracing->silences, &key, sizeof key, found);
  return found != NULL;
}

void ms_silence(ms_tracing *tracing, moonscope_tracepoint *tp, const ms_event *event) {
  if (ms_is_silenced(tracing, tp, event)) return;
  silence *added = malloc(sizeof *added);
  if (!added) return;
  added->place = place_of(tp, event);
  HASH_ADD(hh, tracing->silences, place, sizeof added->place, added);
  if (added->hh.tbl) {
    LL_PREPEND(tp->silences, added);
  } else {
    free(added);
  }
}

void ms_silences_lift(ms_tracing *tracing, moonscope_tracepoint *tp) {
  for (silence *lifted; tracing->silences && (lifted = tp->silences);) {
    tp->silences = lifted->next;
    HASH_DEL(tracing->silences, lifted);
    free(lifted);
  }
}

void ms_silences_free(ms_tracing *tracing) {
  MS_HASH_FREE(tracing->silences, free);
}
