// A small recording made by hand, and scratch files.
//
//   pc  line  instruction    reads   writes  count        edge    count
//   1   1     LOADK R0 "x"           R0      2            0 > 1   2
//   2   2     ADD R1 R0 R0   R0, R0  R1      12           1 > 2   2
//   3   2     JMP -2                         10           2 > 3   10
//   4   3     RETURN R0 3    R0-R1           2            2 > 4   2
//   5   4     GETUPVAL U0                    0            3 > 2   10
#ifndef MS_TESTS_RECORDING_SAMPLE_H
#define MS_TESTS_RECORDING_SAMPLE_H

#include "recording/file.h"
#include "recording/histogram.h"

enum { SAMPLE_EDGES = 5, SAMPLE_INSTRUCTIONS = 26 };

// Everything may be changed. The arrays of pointers have room for a second entry.
typedef struct sample {
  Ms__Recording recording;
  Ms__Source source, *sources[2];
  Ms__Function function, *functions[2];
  Ms__Tally tally, *tallies[2];
  uint64_t counts[SAMPLE_EDGES];
  Ms__Code code;
  Ms__Local local, *locals[1];
  struct sample_columns {
    uint32_t opcodes[5], operand_counts[5], read_counts[5], write_counts[5];
    int32_t line_steps[5], operand_values[9], edge_distances[SAMPLE_EDGES];
    uint32_t operand_types[9], span_firsts[5], span_lengths[5];
    uint32_t edge_origin_steps[SAMPLE_EDGES], edge_flags[SAMPLE_EDGES];
  } columns;
  ProtobufCBinaryData constant, upvalue;
  uint8_t packed_code[1024];
} sample;

// The function is "spin", on line 1 of "a.lua", and has one tally, for all kinds.
void sample_init(sample *s);

// Encodes s->code again after a change.
void sample_pack(sample *s);

// Makes the source of `other` the second of `s`.
void sample_add_source(sample *s, sample *other);

// A recording with a profile and a timeline that use every field, and no sources.
const Ms__Recording *sample_events(void);

ProtobufCBinaryData bytes_of(const char *text);

// A fixture that runs each test in a new, empty working directory.
void enter_scratch(void);
void leave_scratch(void);

size_t count_files(void);
void write_file(const char *path, const void *data, size_t size);

// Of a file of up to 64 KiB. The result is NUL-terminated, and lasts until the next call.
ms_text read_file(const char *path);

#endif
