#include "instrument/sites.h"

#include <stdlib.h>

#include "vm/vm.h"

static ms_site site_of(const ms_vm_edge *edge, const int *lines) {
  unsigned events = MS_EVENT_INSTRUCTION;
  if (edge->flags & MS_VM_EDGE_LINE) events |= MS_EVENT_LINE;
  if (edge->flags & MS_VM_EDGE_CALL) events |= MS_EVENT_CALL | MS_EVENT_RETURN;
  if (edge->flags & (MS_VM_EDGE_TRUE | MS_VM_EDGE_FALSE)) events |= MS_EVENT_BRANCH;
  return (ms_site){(uint16_t)events,
                   edge->flags & MS_VM_EDGE_JUMPS,
                   edge->flags & MS_VM_EDGE_OPEN,
                   lines[edge->target],
                   edge->origin,
                   lines[edge->origin]};
}

static ms_site *make_sites(const ms_proto *proto) {
  ms_survey survey;
  if (!ms_survey_function(&survey, proto)) return NULL;
  ms_site *sites = calloc(ms_vm_slot_count(proto), sizeof *sites);
  for (size_t edge = 0; sites && edge < survey.n_edges; edge++)
    sites[survey.edges[edge].slot] = site_of(&survey.edges[edge], survey.lines);
  free(survey.edges);
  return sites;
}

const ms_site *ms_sites_of(const ms_proto *proto) {
  ms_function *function = ms_vm_function_of(proto);
  if (!function || !ms_facts_capture(function, proto, false)) return NULL;
  ms_facts *facts = function->facts;
  if (!facts->sites) facts->sites = make_sites(proto);
  return facts->sites;
}
