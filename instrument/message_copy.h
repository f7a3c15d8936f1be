// For snapshots that outlive what they were taken from.
#ifndef MS_INSTRUMENT_MESSAGE_COPY_H
#define MS_INSTRUMENT_MESSAGE_COPY_H

#include "recording/arena.h"

// Returns NULL if memory runs out.
void *ms_copy_message(const ProtobufCMessage *message, ms_arena *arena);

// Makes the bytes a C string too. Check the arena for failure.
void ms_end_with_nul(ProtobufCBinaryData *text, ms_arena *arena);

#endif
