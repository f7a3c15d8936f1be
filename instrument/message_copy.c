#include "instrument/message_copy.h"

#include <stdlib.h>

void *ms_copy_message(const ProtobufCMessage *message, ms_arena *arena) {
  uint8_t *bytes = malloc(protobuf_c_message_get_packed_size(message) + 1);
  if (!bytes) return NULL;
  ProtobufCAllocator allocator = ms_arena_allocator(arena);
  size_t size = protobuf_c_message_pack(message, bytes);
  void *copy = protobuf_c_message_unpack(message->descriptor, &allocator, size, bytes);
  free(bytes);
  return copy;
}

void ms_end_with_nul(ProtobufCBinaryData *text, ms_arena *arena) {
  text->data = ms_arena_copy(arena, text->len ? (void *)text->data : "", text->len);
}
