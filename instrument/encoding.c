#include "instrument/encoding.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "recording/code_writer.h"

#define SAME(ours, recorded) \
  _Static_assert((int)(ours) == (int)(recorded), "the VM's numbering is the recording's")
SAME(MS_FIELD_SJ, MS__FIELD__FIELD_SJ);
SAME(MS_KIND_IMMEDIATE, MS__OPERAND_KIND__OPERAND_IMMEDIATE);
SAME(MS_VM_EDGE_LINE, MS__EDGE_FLAG__EDGE_LINE);
SAME(MS_VM_EDGE_TRUE, MS__EDGE_FLAG__EDGE_TRUE);
SAME(MS_VM_EDGE_FALSE, MS__EDGE_FLAG__EDGE_FALSE);
SAME(MS_VM_EDGE_RESUMED, MS__EDGE_FLAG__EDGE_RESUMED);
SAME(MS_VM_MAX_OPERANDS, MS_MAX_OPERANDS);
SAME(MS_VM_MAX_SPANS, MS_MAX_READS + MS_MAX_WRITES);
enum { RECORDED_FLAGS = MS_VM_EDGE_LINE | MS_VM_EDGE_TRUE | MS_VM_EDGE_FALSE | MS_VM_EDGE_RESUMED };

static void put_instructions(ms_code_writer *writer, const ms_survey *survey) {
  for (int pc = 1; pc <= survey->outline.n_instructions; pc++) {
    ms_vm_instruction i;
    ms_vm_decode(survey->proto, pc, &i);
    ms_code_put_instruction(writer, i.opcode, survey->lines[pc] - survey->lines[pc - 1],
                            i.n_operands, i.n_reads, i.n_writes);
    for (const ms_vm_operand *each = i.operands; each < i.operands + i.n_operands; each++)
      ms_code_put_operand(writer, (ms_operand){each->field, each->kind, each->value});
    for (const ms_vm_span *span = i.spans; span < i.spans + i.n_reads + i.n_writes; span++)
      ms_code_put_span(writer, span->first, span->length);
  }
}

static void put_edges(ms_code_writer *writer, const ms_survey *survey) {
  int origin = 0;
  for (const ms_vm_edge *edge = survey->edges, *end = edge + survey->n_edges; edge < end;
       origin = edge++->origin)
    ms_code_put_edge(writer, (ms_edge){edge->origin, edge->target, edge->flags & RECORDED_FLAGS},
                     origin);
}

static void put_names(ms_code_writer *writer, const ms_survey *survey, const ms_vm_local *locals,
                      char *literal) {
  for (int index = 0; index < survey->outline.n_constants; index++)
    ms_code_put_name(writer, MS_CONSTANTS, literal, ms_vm_literal(survey->proto, index, literal));
  for (int index = 0; index < survey->outline.n_upvalues; index++) {
    const char *name = ms_vm_upvalue_name(survey->proto, index);
    ms_code_put_name(writer, MS_UPVALUES, name, strlen(name));
  }
  for (const ms_vm_local *local = locals; local < locals + survey->outline.n_locals; local++) {
    if (local->last_pc < local->first_pc) continue;
    ms_code_put_local(writer, &(ms_local){{strlen(local->name), (uint8_t *)local->name},
                                          local->register_index,
                                          local->first_pc,
                                          local->last_pc});
  }
}

ProtobufCBinaryData ms_encode_function(const ms_survey *survey) {
  const ms_vm_outline *outline = &survey->outline;
  size_t name_bytes = 0, longest_literal = 1;
  for (int index = 0; index < outline->n_constants; index++) {
    size_t bound = ms_vm_literal_bound(survey->proto, index);
    name_bytes += bound;
    longest_literal = MAX(longest_literal, bound);
  }
  ms_vm_local *locals = malloc((size_t)outline->n_locals * sizeof *locals + longest_literal);
  if (!locals) return (ProtobufCBinaryData){0};
  ms_vm_locals(survey->proto, locals);
  for (int index = 0; index < outline->n_locals; index++) name_bytes += strlen(locals[index].name);
  for (int index = 0; index < outline->n_upvalues; index++)
    name_bytes += strlen(ms_vm_upvalue_name(survey->proto, index));

  ProtobufCBinaryData code = {0};
  ms_code_writer writer;
  size_t n_names = (size_t)outline->n_constants + outline->n_upvalues + outline->n_locals;
  if (ms_code_writer_open(&writer, outline->n_instructions, survey->n_edges, n_names, name_bytes)) {
    put_instructions(&writer, survey);
    put_edges(&writer, survey);
    put_names(&writer, survey, locals, (char *)(locals + outline->n_locals));
    code = ms_code_writer_close(&writer);
  }
  free(locals);
  return code;
}
