#include "recording/text.h"

#include <stdarg.h>
#include <string.h>
#include <sys/param.h>
#include <xxhash.h>

ms_text ms_text_of(const char *string) {
  return (ms_text){string, strlen(string)};
}

ms_text ms_text_of_bytes(ProtobufCBinaryData bytes) {
  return (ms_text){bytes.len ? (const char *)bytes.data : "", bytes.len};
}

ProtobufCBinaryData ms_bytes_of_text(ms_text text) {
  return (ProtobufCBinaryData){text.size, (uint8_t *)text.data};
}

ProtobufCBinaryData ms_copy_bytes(ProtobufCBinaryData bytes, ms_arena *arena) {
  uint8_t *copy = ms_arena_copy(arena, ms_text_of_bytes(bytes).data, bytes.len);
  return (ProtobufCBinaryData){copy ? bytes.len : 0, copy};
}

ms_text ms_text_after(ms_text text, size_t skipped) {
  return (ms_text){text.data + skipped, text.size - skipped};
}

int ms_text_compare(ms_text a, ms_text b) {
  int order = memcmp(a.data, b.data, MIN(a.size, b.size));
  return order ? order : (a.size > b.size) - (a.size < b.size);
}

uint64_t ms_text_hash(ms_text text, uint64_t seed) {
  return XXH3_64bits_withSeed(text.data, text.size, seed);
}

ms_text ms_text_join(ms_text first, const char *between, ms_text second, ms_arena *arena) {
  size_t size = first.size + strlen(between) + second.size;
  char *data = ms_arena_array(arena, size + 1, 1);
  if (!data) return ms_text_of("");
  memcpy(stpcpy(mempcpy(data, first.data, first.size), between), second.data, second.size);
  return (ms_text){data, size};
}

ms_text ms_text_printf(ms_arena *arena, const char *format, ...) {
  va_list arguments, again;
  va_start(arguments, format);
  va_copy(again, arguments);
  size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
  char *data = ms_arena_array(arena, size + 1, 1);
  if (data) vsnprintf(data, size + 1, format, again);
  va_end(again);
  va_end(arguments);
  return data ? (ms_text){data, size} : ms_text_of("");
}
