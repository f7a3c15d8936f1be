#include "instrument/facts.h"

#include <stdlib.h>
#include <string.h>

#include "instrument/overflow.h"
#include "instrument/source_text.h"
#include "recording/recording.pb-c.h"

#define SAME(ours, recorded) \
  _Static_assert((int)(ours) == (int)(recorded), "the VM's numbering is the recording's")
SAME(MS_FIELD_SJ, MS__FIELD__FIELD_SJ);
SAME(MS_KIND_IMMEDIATE, MS__OPERAND_KIND__OPERAND_IMMEDIATE);
SAME(MS_VM_EDGE_LINE, MS__EDGE_FLAG__EDGE_LINE);
SAME(MS_VM_EDGE_TRUE, MS__EDGE_FLAG__EDGE_TRUE);
SAME(MS_VM_EDGE_FALSE, MS__EDGE_FLAG__EDGE_FALSE);
SAME(MS_VM_EDGE_RESUMED, MS__EDGE_FLAG__EDGE_RESUMED);
enum { RECORDED_FLAGS = MS_VM_EDGE_LINE | MS_VM_EDGE_TRUE | MS_VM_EDGE_FALSE | MS_VM_EDGE_RESUMED };

// A Code message, and room for all that it points to.
typedef struct draft {
  const ms_proto *proto;
  ms_vm_outline outline;
  Ms__Code message;
  int *lines;
  ms_vm_edge *edges;
  size_t n_edges;
  ms_vm_local *locals;
  Ms__Local *local_messages;
  char *literals;
} draft;

// Divides `block` among the draft's arrays, and returns the size needed. With no block, only that.
static size_t lay_out(draft *d, char *block) {
  size_t size = 0, n = (size_t)d->outline.n_instructions, n_edges = MS_VM_MAX_EDGES * n + 1;
  size_t literals_size = 0;
  for (int index = 0; index < d->outline.n_constants; index++)
    literals_size += ms_vm_literal_bound(d->proto, index);
#define PLACE(array, count) \
  ((array) = block ? (void *)(block + size) : NULL, size += (count) * sizeof(__typeof__(*(array))))
  Ms__Code *m = &d->message;
  PLACE(m->constants, d->outline.n_constants); // The most strictly aligned come first.
  PLACE(m->upvalues, d->outline.n_upvalues);
  PLACE(m->locals, d->outline.n_locals);
  PLACE(d->local_messages, d->outline.n_locals);
  PLACE(d->locals, d->outline.n_locals);
  PLACE(d->edges, n_edges);
  PLACE(d->lines, n + 1);
  PLACE(m->opcodes, n);
  PLACE(m->line_steps, n);
  PLACE(m->operand_counts, n);
  PLACE(m->read_counts, n);
  PLACE(m->write_counts, n);
  PLACE(m->operand_types, MS_VM_MAX_OPERANDS * n);
  PLACE(m->operand_values, MS_VM_MAX_OPERANDS * n);
  PLACE(m->span_firsts, MS_VM_MAX_SPANS * n);
  PLACE(m->span_lengths, MS_VM_MAX_SPANS * n);
  PLACE(m->edge_origin_steps, n_edges);
  PLACE(m->edge_distances, n_edges);
  PLACE(m->edge_flags, n_edges);
  PLACE(d->literals, literals_size);
#undef PLACE
  return size;
}

#define APPEND(message, column, value) ((message)->column[(message)->n_##column++] = (value))

static void add_instructions(draft *d) {
  Ms__Code *m = &d->message;
  for (int pc = 1; pc <= d->outline.n_instructions; pc++) {
    ms_vm_instruction i;
    ms_vm_decode(d->proto, pc, &i);
    APPEND(m, opcodes, i.opcode);
    APPEND(m, line_steps, d->lines[pc] - d->lines[pc - 1]);
    APPEND(m, operand_counts, i.n_operands);
    APPEND(m, read_counts, i.n_reads);
    APPEND(m, write_counts, i.n_writes);
    for (const ms_vm_operand *operand = i.operands; operand < i.operands + i.n_operands;
         operand++) {
      APPEND(m, operand_types, 4 * operand->field + operand->kind);
      APPEND(m, operand_values, operand->value);
    }
    for (const ms_vm_span *span = i.spans; span < i.spans + i.n_reads + i.n_writes; span++) {
      APPEND(m, span_firsts, span->first);
      APPEND(m, span_lengths, span->length);
    }
  }
}

static void add_edges(draft *d) {
  size_t count = d->n_edges;
  int origin = 0;
  for (const ms_vm_edge *edge = d->edges; edge < d->edges + count; origin = edge++->origin) {
    APPEND(&d->message, edge_origin_steps, edge->origin - origin);
    APPEND(&d->message, edge_distances, edge->target - edge->origin);
    APPEND(&d->message, edge_flags, edge->flags & RECORDED_FLAGS);
  }
}

static ProtobufCBinaryData bytes_of(const char *text) {
  return (ProtobufCBinaryData){strlen(text), (uint8_t *)text};
}

static void add_names(draft *d) {
  char *literal = d->literals;
  for (int index = 0; index < d->outline.n_constants; index++) {
    size_t size = ms_vm_literal(d->proto, index, literal);
    APPEND(&d->message, constants, ((ProtobufCBinaryData){size, (uint8_t *)literal}));
    literal += size;
  }
  for (int index = 0; index < d->outline.n_upvalues; index++)
    APPEND(&d->message, upvalues, bytes_of(ms_vm_upvalue_name(d->proto, index)));
  ms_vm_locals(d->proto, d->locals);
  for (int index = 0; index < d->outline.n_locals; index++) {
    const ms_vm_local *local = &d->locals[index];
    if (local->last_pc < local->first_pc) continue;
    Ms__Local *message = &d->local_messages[index];
    ms__local__init(message);
    message->name = bytes_of(local->name);
    message->register_index = local->register_index;
    message->first_pc = (uint32_t)local->first_pc;
    message->last_pc = (uint32_t)local->last_pc;
    APPEND(&d->message, locals, message);
  }
}

// Has room for a copy of `extra`, which it sets `copy` to.
static ms_facts *new_facts(const draft *d, const void *extra, size_t size, void **copy) {
  size_t n_edges = d->n_edges;
  size_t edge_size = sizeof(uint32_t) + sizeof(ms_vm_inflow) + sizeof(uint8_t);
  ms_facts *facts = malloc(sizeof *facts + n_edges * edge_size + size);
  if (!facts) return NULL;
  *facts = (ms_facts){.line = d->outline.line,
                      .last_line = d->outline.last_line,
                      .n_edges = n_edges,
                      .edge_slots = (uint32_t *)(facts + 1)};
  facts->inflows = (ms_vm_inflow *)(facts->edge_slots + n_edges);
  facts->n_inflows = ms_vm_inflows(d->proto, d->edges, n_edges, facts->inflows);
  *copy = facts->inflows + facts->n_inflows;
  facts->edge_opcodes = mempcpy(*copy, extra, size);
  for (size_t edge = 0; edge < n_edges; edge++) {
    facts->edge_slots[edge] = d->edges[edge].slot;
    facts->edge_opcodes[edge] = (uint8_t)d->edges[edge].opcode;
  }
  return facts;
}

static ms_facts *keep_edges(const draft *d) {
  void *edges;
  ms_facts *facts = new_facts(d, d->edges, d->n_edges * sizeof *d->edges, &edges);
  if (facts) facts->edges = edges;
  return facts;
}

// Finding the exact size of the columns would cost as much as packing them.
static size_t packed_size_bound(const Ms__Code *m) {
  enum { N_COLUMNS = 12, MAX_HEADER = 11, MAX_VARINT = 5 };
  Ms__Code names = MS__CODE__INIT;
  names.constants = m->constants;
  names.n_constants = m->n_constants;
  names.upvalues = m->upvalues;
  names.n_upvalues = m->n_upvalues;
  names.locals = m->locals;
  names.n_locals = m->n_locals;
  size_t n_entries =
      5 * m->n_opcodes + 2 * m->n_operand_types + 2 * m->n_span_firsts + 3 * m->n_edge_flags;
  return ms__code__get_packed_size(&names) + (size_t)N_COLUMNS * MAX_HEADER +
         n_entries * MAX_VARINT;
}

static ms_facts *encode(draft *d, ms_source *source) {
  add_instructions(d);
  add_edges(d);
  add_names(d);
  uint8_t *packed = malloc(packed_size_bound(&d->message));
  if (!packed) return NULL;
  size_t size = ms__code__pack(&d->message, packed);
  void *encoded;
  ms_facts *facts = new_facts(d, packed, size, &encoded);
  if (facts) {
    facts->encoded = encoded;
    facts->encoded_size = size;
    ms_source_charge(source, size);
  }
  free(packed);
  return facts;
}

bool ms_facts_capture(ms_function *function, const ms_proto *proto) {
  draft d = {.proto = proto, .outline = ms_vm_outline_of(proto), .message = MS__CODE__INIT};
  ms_source *source = function->source;
  ms_source_recover_from_name(source, d.outline.source);
  char *block = ms_source_admit(source) ? malloc(lay_out(&d, NULL)) : NULL;
  if (!block) return false;
  lay_out(&d, block);
  ms_vm_lines(proto, d.lines);
  d.n_edges = ms_vm_edges(proto, d.lines, d.edges);
  function->facts = source->standing == MS_PAST_THE_BOUND ? keep_edges(&d) : encode(&d, source);
  free(block);
  return function->facts != NULL;
}

void ms_facts_free(ms_facts *facts) {
  if (facts) free(facts->sites);
  free(facts);
}
