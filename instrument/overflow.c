#include "instrument/overflow.h"

#include <stdlib.h>
#include <string.h>

#include "instrument/facts.h"
#include "recording/code_writer.h"

#define NAME "(chunks past the limit)"

// The made-up source has a function for each kind of counter, in the order of their Kind values.
//   INSN:     an instruction for each opcode, with an edge from the entry and from every other.
//   OPERAND:  an instruction for each opcode and field, with an edge from the entry.
//   REGISTER: likewise, for a read and a write of each register.
enum { BY_OPCODE, BY_OPERAND, BY_REGISTER, N_PARTS };
enum { N_FIELDS = MS_FIELD_SJ + 1, N_REGISTERS = 1024 };

static const unsigned lengths[N_PARTS] = {MS_OPCODE_COUNT, MS_OPCODE_COUNT *N_FIELDS,
                                          2 * N_REGISTERS};

static void put_instruction(ms_code_writer *writer, int part, unsigned index) {
  if (part == BY_OPCODE) {
    ms_code_put_instruction(writer, index, 0, 0, 0, 0);
  } else if (part == BY_OPERAND) {
    ms_code_put_instruction(writer, index / N_FIELDS, 0, 1, 0, 0);
    ms_code_put_operand(writer, (ms_operand){index % N_FIELDS, MS_KIND_CONSTANT, 0});
  } else {
    ms_code_put_instruction(writer, 0, 0, 0, index % 2 == 0, index % 2);
    ms_code_put_span(writer, index / 2, 1);
  }
}

static bool make_part(ms_function *function, int part) {
  static const char other[] = "(other)";
  unsigned length = lengths[part], n_edges = part == BY_OPCODE ? (length + 1) * length : length;
  ms_code_writer writer;
  if (!(function->name = strdup(NAME)) || !(function->facts = calloc(1, sizeof(ms_facts))) ||
      !ms_code_writer_open(&writer, length, n_edges, 1, sizeof other))
    return false;
  for (unsigned index = 0; index < length; index++) put_instruction(&writer, part, index);
  for (unsigned edge = 0; edge < n_edges; edge++)
    ms_code_put_edge(&writer, (ms_edge){edge / length, edge % length + 1, 0},
                     edge ? (edge - 1) / length : 0);
  ms_code_put_name(&writer, MS_CONSTANTS, other, strlen(other));
  function->facts->n_edges = n_edges;
  function->facts->code = ms_code_writer_close(&writer);
  return function->facts->code.data != NULL;
}

static ms_source *make_overflow(ms_state *state) {
  ms_source *source = ms_source_invent(state, NAME, N_PARTS);
  for (int part = 0; source && part < N_PARTS; part++) {
    if (make_part(&source->functions[part], part)) continue;
    ms_source_release(state, source);
    return NULL;
  }
  return source;
}

bool ms_source_admit(ms_source *source) {
  ms_state *state = source->state;
  if (source->is_file || source->standing != MS_UNDECIDED) return true;
  if (state->n_kept_chunks < MS_MAX_CHUNKS && state->kept_bytes < MS_MAX_CHUNK_BYTES) {
    source->standing = MS_KEPT;
    state->n_kept_chunks++;
    ms_source_charge(source, source->text_size);
    return true;
  }
  if (!state->overflow && !(state->overflow = make_overflow(state))) return false;
  source->standing = MS_PAST_THE_BOUND;
  return true;
}

static void add_instruction(uint64_t *const counts[N_PARTS], const ms_vm_instruction *i,
                            uint64_t count) {
  for (unsigned index = 0; counts[BY_OPERAND] && index < i->n_operands; index++)
    counts[BY_OPERAND][i->opcode * N_FIELDS + i->operands[index].field] += count;
  for (unsigned index = 0; counts[BY_REGISTER] && index < i->n_reads + i->n_writes; index++)
    for (unsigned at = i->spans[index].first; at < i->spans[index].first + i->spans[index].length;
         at++)
      counts[BY_REGISTER][2 * at + (index >= i->n_reads)] += count;
}

void ms_overflow_add(ms_meter *meter, const ms_slots *slots) {
  uint64_t *counts[N_PARTS] = {NULL};
  ms_function *parts = slots->function->source->state->overflow->functions;
  for (int part = 0; part < N_PARTS; part++) {
    ms_tally *tally =
        meter->owed & 1U << part ? ms_meter_tally(meter, 1U << part, &parts[part]) : NULL;
    if (tally) counts[part] = tally->counts;
  }
  const ms_facts *facts = slots->function->facts;
  for (const ms_vm_edge *edge = facts->edges; edge < facts->edges + facts->n_edges; edge++) {
    uint64_t count = ms_count_in(&slots->items[edge->slot]);
    if (count == 0) continue;
    ms_vm_instruction origin, target;
    if (edge->origin > 0) ms_vm_decode(slots->proto, edge->origin, &origin);
    ms_vm_decode(slots->proto, edge->target, &target);
    if (counts[BY_OPCODE])
      counts[BY_OPCODE]
            [(edge->origin > 0 ? origin.opcode + 1 : 0) * MS_OPCODE_COUNT + target.opcode] += count;
    add_instruction(counts, &target, count);
  }
}
