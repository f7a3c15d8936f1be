// The histograms that follow from a recording's edge counts.
#ifndef MS_RECORDING_SUMMARY_H
#define MS_RECORDING_SUMMARY_H

#include <stddef.h>
#include <stdint.h>

#include "recording/recording.pb-c.h"
#include "recording/text.h"

typedef struct ms_insn_row {
  const char *opcode;
  uint64_t count;
} ms_insn_row;

typedef struct ms_bigram_row {
  const char *first, *second;
  uint64_t count;
} ms_bigram_row;

typedef struct ms_operand_row {
  const char *opcode;
  const char *field; // "A", "B", "C", "Bx" or "sJ"
  const char *text;  // "R3", "U0", a constant's literal or an immediate's value
  uint64_t count;
} ms_operand_row;

typedef struct ms_register_row {
  unsigned index;
  uint64_t get, set;
} ms_register_row;

typedef struct ms_function_row {
  ms_text name; // Function.name if it has one, "main chunk" for ordinal 0, else "source:line"
  ms_text source;
  unsigned line;
  uint64_t calls, instructions;
  unsigned source_index; // Below n_sources, in order of name.
  unsigned variant;      // 0 if no other source has this name, else 1, 2, ...
} ms_function_row;

typedef struct ms_line_row {
  ms_text source;
  ms_text text; // Empty if the source's text is unknown.
  unsigned line;
  uint64_t instructions;
  unsigned source_index, variant;
} ms_line_row;

// Each list leaves out what never ran. Registers are in order of index, and the other lists have
// the largest count first, with ties in a fixed order.
typedef struct ms_summary {
  uint32_t kinds;
  uint64_t instructions;
  ms_insn_row *insns;
  ms_bigram_row *bigrams;
  ms_operand_row *operands;
  ms_register_row *registers;
  ms_function_row *functions;
  ms_line_row *lines;
  size_t n_insns, n_bigrams, n_operands, n_registers, n_functions, n_lines;
  size_t n_sources;
} ms_summary;

// The summary owns all that it points to. No source may stand twice in `recording`.
// Returns NULL with errno set to ENOMEM, or to EBADMSG if a function's code is damaged.
ms_summary *ms_summarize(const Ms__Recording *recording);
void ms_summary_free(ms_summary *summary);

#endif
