#include "recording/wire.h"

uint64_t ms_wire_long_varint(ms_wire *wire) {
  uint64_t value = 0;
  for (unsigned shift = 0; shift < 64 && wire->at != wire->end; shift += 7) {
    uint8_t byte = *wire->at++;
    value |= (uint64_t)(byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
  ms_wire_fail(wire);
  return 0;
}

size_t ms_wire_count_fields(ms_wire wire, uint64_t tag) {
  size_t count = 0;
  for (ms_wire_field field; ms_wire_next(&wire, &field);) count += field.tag == tag;
  return count;
}

size_t ms_wire_count_varints(ms_wire wire) {
  size_t count = 0;
  for (; wire.at != wire.end; wire.at++) count += *wire.at < 0x80;
  return count;
}
