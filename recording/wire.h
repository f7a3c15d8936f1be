// Reading protobuf's wire format in place. Sources and their code are nearly all of a recording,
// and protobuf-c takes several times as long over them, since it copies each field.
#ifndef MS_RECORDING_WIRE_H
#define MS_RECORDING_WIRE_H

#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>

enum { MS_VARINT = 0, MS_FIXED_64 = 1, MS_BYTES = 2, MS_FIXED_32 = 5, MS_WIRE_TYPES = 8 };
#define MS_TAG(number, type) ((number)*MS_WIRE_TYPES + (type))

// The bytes yet to be read. After a failure there are none.
typedef struct ms_wire {
  const uint8_t *at, *end;
  bool failed;
} ms_wire;

typedef struct ms_wire_field {
  uint64_t tag;
  uint64_t number; // Of a varint.
  ms_wire content; // Of any other type.
} ms_wire_field;

static inline ms_wire ms_wire_of(ProtobufCBinaryData bytes) {
  return (ms_wire){.at = bytes.data, .end = bytes.len ? bytes.data + bytes.len : bytes.data};
}

static inline ProtobufCBinaryData ms_wire_bytes(ms_wire wire) {
  return (ProtobufCBinaryData){(size_t)(wire.end - wire.at), (uint8_t *)wire.at};
}

static inline bool ms_wire_fail(ms_wire *wire) {
  wire->at = wire->end;
  wire->failed = true;
  return false;
}

uint64_t ms_wire_long_varint(ms_wire *wire);

// 0 if it fails.
static inline uint64_t ms_wire_varint(ms_wire *wire) {
  if (__builtin_expect(wire->at != wire->end && *wire->at < 0x80, true)) return *wire->at++;
  return ms_wire_long_varint(wire);
}

static inline int32_t ms_wire_signed(ms_wire *wire) {
  uint32_t zigzag = (uint32_t)ms_wire_varint(wire);
  return (int32_t)(zigzag >> 1 ^ -(zigzag & 1));
}

// Returns false at the end, or if it fails.
static inline bool ms_wire_next(ms_wire *wire, ms_wire_field *field) {
  if (wire->at == wire->end) return false;
  *field = (ms_wire_field){.tag = ms_wire_varint(wire)};
  uint64_t size = 0;
  switch (field->tag % MS_WIRE_TYPES) {
  case MS_VARINT: field->number = ms_wire_varint(wire); break;
  case MS_BYTES: size = ms_wire_varint(wire); break;
  case MS_FIXED_32: size = sizeof(uint32_t); break;
  case MS_FIXED_64: size = sizeof(uint64_t); break;
  default: return ms_wire_fail(wire);
  }
  if (wire->failed || size > (size_t)(wire->end - wire->at)) return ms_wire_fail(wire);
  field->content = (ms_wire){.at = wire->at, .end = wire->at + size};
  wire->at += size;
  return true;
}

size_t ms_wire_count_fields(ms_wire wire, uint64_t tag);
size_t ms_wire_count_varints(ms_wire wire);

static inline bool ms_wire_is_used_up(const ms_wire *wire) {
  return wire->at == wire->end && !wire->failed;
}

#endif
