// An idle state keeps no source text, and only a command keeps that of files. These find it again
// later. Each accepts only text whose hash is that of what was loaded.
#ifndef MS_INSTRUMENT_SOURCE_TEXT_H
#define MS_INSTRUMENT_SOURCE_TEXT_H

#include "instrument/sources.h"

// A string that is loaded with no name serves as its own.
void ms_source_recover_from_name(ms_source *source, const char *chunk_name);

// Reads the files that Lua itself opened, for the sources that an instrument has met.
void ms_sources_recover_files(struct ms_state *state);

#endif
