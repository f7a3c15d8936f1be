// From the bytes of a Recording to its messages.
#ifndef MS_RECORDING_UNPACK_H
#define MS_RECORDING_UNPACK_H

#include "recording/arena.h"
#include "recording/recording.pb-c.h"

// The result points into `bytes`. NULL if they are damaged, or if the arena shows a failure.
Ms__Recording *ms_unpack_recording(ProtobufCBinaryData bytes, ms_arena *arena);

#endif
