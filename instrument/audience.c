#include "instrument/audience.h"

#include <stdlib.h>

#include "instrument/filter.h"

static bool is_member(const moonscope_tracepoint *tp, const ms_proto *proto) {
  return tp->live_events & MS_FUNCTION_EVENTS && ms_filter_covers(tp->filter, proto);
}

// This arms too much for line filters and silenced places. Those slots disarm when they first fire.
static void arm(ms_slots *slots) {
  const ms_audience *audience = slots->audience;
  const ms_facts *facts = slots->function->facts;
  for (size_t edge = 0; edge < facts->n_edges; edge++) {
    uint32_t slot = facts->edge_slots[edge];
    slots->counts[slot] &= ~MS_SLOT_ARMED;
    if (audience && audience->sites[slot].events & audience->events)
      slots->counts[slot] |= MS_SLOT_ARMED;
  }
}

bool ms_audience_update(const ms_tracing *tracing, const ms_proto *proto, ms_slots *slots) {
  if (slots->audience && slots->audience->version == tracing->version) return true;
  ms_audience *audience = NULL;
  for (size_t index = 0; index < tracing->n_members; index++) {
    moonscope_tracepoint *tp = tracing->members[index];
    if (!is_member(tp, proto)) continue;
    if (!audience) {
      const ms_site *sites = ms_sites_of(proto);
      size_t room = tracing->n_members - index;
      if (sites) audience = malloc(sizeof *audience + room * sizeof(moonscope_tracepoint *));
      if (!audience) return false;
      *audience = (ms_audience){.version = tracing->version, .sites = sites};
    }
    audience->events |= tp->live_events;
    audience->members[audience->n_members++] = tp;
  }
  if (!audience && !slots->audience) return true;
  free(slots->audience);
  slots->audience = audience;
  arm(slots);
  return true;
}
