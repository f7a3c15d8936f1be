#include "instrument/facts.h"

#include <stdlib.h>
#include <string.h>

#include "instrument/encoding.h"
#include "instrument/overflow.h"
#include "instrument/source_text.h"

bool ms_survey_function(ms_survey *survey, const ms_proto *proto) {
  *survey = (ms_survey){.proto = proto, .outline = ms_vm_outline_of(proto)};
  size_t n_places = (size_t)survey->outline.n_instructions + 1;
  survey->edges = malloc(n_places * (MS_VM_MAX_EDGES * sizeof(ms_vm_edge) + sizeof(int)));
  if (!survey->edges) return false;
  survey->lines = (int *)(survey->edges + n_places * MS_VM_MAX_EDGES);
  ms_vm_lines(proto, survey->lines);
  survey->n_edges = ms_vm_edges(proto, survey->lines, survey->edges);
  return true;
}

static ms_facts *new_facts(const ms_survey *survey) {
  size_t n_edges = survey->n_edges;
  size_t edge_size = sizeof(uint32_t) + sizeof(uint8_t) + sizeof(ms_vm_inflow);
  ms_facts *facts = malloc(sizeof *facts + n_edges * edge_size);
  if (!facts) return NULL;
  *facts = (ms_facts){.line = survey->outline.line,
                      .last_line = survey->outline.last_line,
                      .n_edges = (uint32_t)n_edges,
                      .inflows = (ms_vm_inflow *)(facts + 1)};
  facts->n_inflows = (uint32_t)ms_vm_inflows(survey->proto, survey->edges, n_edges, facts->inflows);
  uint32_t *slots = facts->edge_slots = (uint32_t *)(facts->inflows + facts->n_inflows);
  uint8_t *opcodes = facts->edge_opcodes = (uint8_t *)(slots + n_edges);
  for (const ms_vm_edge *edge = survey->edges, *end = edge + n_edges; edge < end; edge++) {
    *slots++ = edge->slot;
    *opcodes++ = (uint8_t)edge->opcode;
  }
  return facts;
}

static bool prepare_for_meter(ms_facts *facts, ms_source *source, ms_survey *survey) {
  ms_source_recover_from_name(source, survey->outline.source);
  if (!ms_source_admit(source)) return false;
  if (source->standing == MS_PAST_THE_BOUND) {
    facts->edges = survey->edges;
    survey->edges = NULL;
    return true;
  }
  facts->code = ms_encode_function(survey);
  if (facts->code.data) ms_source_charge(source, facts->code.len);
  return facts->code.data != NULL;
}

bool ms_facts_capture(ms_function *function, const ms_proto *proto, bool is_for_meter) {
  ms_facts *facts = function->facts;
  if (facts && (!is_for_meter || facts->code.data || facts->edges)) return true;
  ms_survey survey;
  if (!ms_survey_function(&survey, proto)) return false;
  if (!facts) facts = function->facts = new_facts(&survey);
  bool is_ready = facts && (!is_for_meter || prepare_for_meter(facts, function->source, &survey));
  free(survey.edges);
  return is_ready;
}

void ms_facts_free(ms_facts *facts) {
  if (!facts) return;
  free(facts->sites);
  free(facts->code.data);
  free(facts->edges);
  free(facts);
}
