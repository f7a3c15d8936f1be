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

static ms_site *make_sites(const ms_proto *proto, size_t n_edges) {
  int *lines = malloc(((size_t)ms_vm_outline_of(proto).n_instructions + 1) * sizeof *lines);
  ms_vm_edge *edges = malloc(n_edges * sizeof *edges);
  ms_site *sites = lines && edges ? calloc(ms_vm_slot_count(proto), sizeof *sites) : NULL;
  if (sites) {
    ms_vm_lines(proto, lines);
    n_edges = ms_vm_edges(proto, lines, edges);
    for (size_t edge = 0; edge < n_edges; edge++)
      sites[edges[edge].slot] = site_of(&edges[edge], lines);
  }
  free(edges);
  free(lines);
  return sites;
}

const ms_site *ms_sites_of(const ms_proto *proto) {
  ms_function *function = ms_vm_function_of(proto);
  if (!function || (!function->facts && !ms_facts_capture(function, proto))) return NULL;
  ms_facts *facts = function->facts;
  if (!facts->sites) facts->sites = make_sites(proto, facts->n_edges);
  return facts->sites;
}
