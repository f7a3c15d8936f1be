// Text from the measured program, which may hold any bytes.
#ifndef MS_RECORDING_TEXT_H
#define MS_RECORDING_TEXT_H

#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "recording/arena.h"

// Any bytes. In a summary they are followed by a NUL that `size` leaves out.
typedef struct ms_text {
  const char *data;
  size_t size;
} ms_text;

ms_text ms_text_of(const char *string);
ms_text ms_text_of_bytes(ProtobufCBinaryData bytes);
ProtobufCBinaryData ms_bytes_of_text(ms_text text);
ms_text ms_text_after(ms_text text, size_t skipped);
int ms_text_compare(ms_text a, ms_text b);
uint64_t ms_text_hash(ms_text text, uint64_t seed);

// These are followed by a NUL. If memory runs out they are empty, and the arena shows the failure.
ProtobufCBinaryData ms_copy_bytes(ProtobufCBinaryData bytes, ms_arena *arena);
ms_text ms_text_join(ms_text first, const char *between, ms_text second, ms_arena *arena);
__attribute__((format(printf, 2, 3))) ms_text ms_text_printf(ms_arena *arena, const char *format,
                                                             ...);

#endif
