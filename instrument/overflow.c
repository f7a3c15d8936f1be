#include "instrument/overflow.h"

#include <stdlib.h>
#include <string.h>

#include "instrument/facts.h"
#include "recording/recording.pb-c.h"

#define NAME "(chunks past the limit)"

// The made-up source has a function for each kind of counter, in the order of their Kind values.
//   INSN:     an instruction for each opcode, with an edge from the entry and from every other.
//   OPERAND:  an instruction for each opcode and field, with an edge from the entry.
//   REGISTER: likewise, for a read and a write of each register.
enum { BY_OPCODE, BY_OPERAND, BY_REGISTER, N_PARTS };
enum { N_FIELDS = MS_FIELD_SJ + 1, N_REGISTERS = 1024 };
enum { MOST_ENTRIES = (MS_OPCODE_COUNT + 1) * MS_OPCODE_COUNT };

static const size_t lengths[N_PARTS] = {MS_OPCODE_COUNT, (size_t)MS_OPCODE_COUNT *N_FIELDS,
                                        (size_t)2 * N_REGISTERS};

typedef struct columns {
  uint32_t zeros[MOST_ENTRIES], ones[MOST_ENTRIES], opcodes[MOST_ENTRIES], details[MOST_ENTRIES];
  uint32_t reads[MOST_ENTRIES], writes[MOST_ENTRIES], origin_steps[MOST_ENTRIES];
  int32_t distances[MOST_ENTRIES];
} columns;

static void lay_out(int part, columns *c, Ms__Code *m) {
  static ProtobufCBinaryData other = {sizeof "(other)" - 1, (uint8_t *)"(other)"};
  size_t n = lengths[part], n_edges = part == BY_OPCODE ? MOST_ENTRIES : n;
  for (size_t index = 0; index < n_edges; index++) {
    c->ones[index] = 1;
    c->opcodes[index] = (uint32_t)(part == BY_OPCODE    ? index
                                   : part == BY_OPERAND ? index / N_FIELDS
                                                        : 0);
    c->details[index] =
        (uint32_t)(part == BY_OPERAND ? 4 * (index % N_FIELDS) + MS_KIND_CONSTANT : index / 2);
    c->writes[index] = part == BY_REGISTER && index % 2;
    c->reads[index] = part == BY_REGISTER && !c->writes[index];
    c->origin_steps[index] = index > 0 && index % n == 0;
    c->distances[index] = (int32_t)(index % n + 1) - (int32_t)(index / n);
  }
#define COLUMN(name, values, count) (m->name = (void *)(values), m->n_##name = (count))
  ms__code__init(m);
  COLUMN(opcodes, c->opcodes, n);
  COLUMN(line_steps, c->zeros, n);
  COLUMN(operand_counts, part == BY_OPERAND ? c->ones : c->zeros, n);
  COLUMN(read_counts, c->reads, n);
  COLUMN(write_counts, c->writes, n);
  COLUMN(operand_types, c->details, part == BY_OPERAND ? n : 0);
  COLUMN(operand_values, c->zeros, m->n_operand_types);
  COLUMN(span_firsts, c->details, part == BY_REGISTER ? n : 0);
  COLUMN(span_lengths, c->ones, m->n_span_firsts);
  COLUMN(edge_origin_steps, c->origin_steps, n_edges);
  COLUMN(edge_distances, c->distances, n_edges);
  COLUMN(edge_flags, c->zeros, n_edges);
  COLUMN(constants, &other, 1);
#undef COLUMN
}

static bool make_facts(ms_source *source, columns *c) {
  for (int part = 0; part < N_PARTS; part++) {
    Ms__Code message;
    lay_out(part, c, &message);
    size_t size = ms__code__get_packed_size(&message);
    ms_function *function = &source->functions[part];
    if (!(function->name = strdup(NAME)) || !(function->facts = malloc(sizeof(ms_facts) + size)))
      return false;
    *function->facts = (ms_facts){.n_edges = message.n_edge_flags,
                                  .encoded_size = size,
                                  .encoded = (uint8_t *)(function->facts + 1)};
    ms__code__pack(&message, function->facts->encoded);
  }
  return true;
}

static ms_source *make_overflow(ms_state *state) {
  columns *c = calloc(1, sizeof *c);
  ms_source *source = c ? ms_source_invent(state, NAME, N_PARTS) : NULL;
  if (source && !make_facts(source, c)) {
    ms_source_release(state, source);
    source = NULL;
  }
  free(c);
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

bool ms_overflow_add(ms_meter *meter, const ms_slots *slots) {
  uint64_t *counts[N_PARTS] = {NULL};
  for (int part = 0; part < N_PARTS; part++) {
    if (!(meter->kinds & 1U << part)) continue;
    ms_tally *tally =
        ms_meter_tally(meter, &slots->function->source->state->overflow->functions[part]);
    if (!tally) return false;
    tally->kinds = 1U << part;
    counts[part] = tally->counts;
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
  return true;
}
