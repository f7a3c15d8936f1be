// What the files of one recording are called in a merge.
#ifndef MS_RECORDING_RENAMING_H
#define MS_RECORDING_RENAMING_H

#include "recording/checkout.h"

typedef struct ms_renaming {
  ms_text from, to; // The folders that names are relative to. If `from` is empty, names stay.
  ms_alignment alignment;
  ms_arena *arena; // For the new names. It shows a failed allocation.
} ms_renaming;

ms_text ms_rename_file(const ms_renaming *renaming, ms_text name);

// Profiles and timelines do not say which of their sources are files. These go by the name: it is
// absolute, or ends in ".lua". It may have ":LINE" after it.
bool ms_place_is_in_file(ms_text place);
ProtobufCBinaryData ms_rename_place(const ms_renaming *renaming, ProtobufCBinaryData place);

// Whether a function's name is only its place, as it is for one that the code gives no name.
bool ms_is_place_in(ms_text name, ms_text source);

// "a.lua" for "a.lua:12".
ms_text ms_source_of_place(ms_text place);

#endif
