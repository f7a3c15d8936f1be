#include "instrument/audience.h"

#include <stdlib.h>

#include "instrument/filter.h"

static bool is_member(const moonscope_tracepoint *tp, const ms_proto *proto) {
  return tp->live_events & MS_FUNCTION_EVENTS && ms_filter_covers(tp->filter, proto);
}

static unsigned arming_for_sole(const moonscope_tracepoint *tp, const ms_site *site) {
  unsigned due = ms_site_events(site, tp->filter ? tp->filter->line : 0) & tp->live_events;
  if (due == 0) return 0;
  if (site->is_open || due & (MS_EVENT_INSTRUCTION | MS_EVENT_BRANCH)) return MS_SLOT_ARMED;
  return MS_SLOT_ARMED | (due & MS_EVENT_LINE ? MS_SLOT_LINE : 0) |
         (due & (MS_EVENT_CALL | MS_EVENT_RETURN) ? MS_SLOT_CALL : 0);
}

// This may arm slots that line filters or silences rule out. Those disarm when they first fire.
static unsigned arming_for(const ms_tracing *tracing, const ms_audience *audience, uint32_t slot) {
  if (tracing->sole) return arming_for_sole(tracing->sole, &audience->sites[slot]);
  return audience->sites[slot].events & audience->events ? MS_SLOT_ARMED : 0;
}

static void arm(const ms_tracing *tracing, ms_slots *slots) {
  const ms_facts facts = *slots->function->facts;
  const ms_audience *audience = slots->audience;
  for (size_t edge = 0; edge < facts.n_edges; edge++) {
    uint32_t slot = facts.edge_slots[edge];
    ms_vm_route(&slots->items[slot], facts.edge_opcodes[edge],
                audience ? arming_for(tracing, audience, slot) : 0);
  }
  slots->is_routed = true;
}

bool ms_audience_is_due(const ms_tracing *tracing, const ms_proto *proto) {
  for (size_t index = 0; index < tracing->n_members; index++)
    if (is_member(tracing->members[index], proto)) return true;
  return false;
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
  if (!audience && !slots->audience && slots->is_routed) return true;
  free(slots->audience);
  slots->audience = audience;
  arm(tracing, slots);
  return true;
}
