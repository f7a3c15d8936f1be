// What reports call sources and functions, their order, and a source's lines.
#ifndef MS_RECORDING_SOURCE_H
#define MS_RECORDING_SOURCE_H

#include "recording/arena.h"
#include "recording/recording.pb-c.h"
#include "recording/text.h"

// Reports repeat a source's name on every row, so they keep no more of it than any path can have.
enum { MS_MAX_SOURCE_NAME = 4096 };

typedef struct ms_named_source {
  const Ms__Source *source;
  ms_text name;
  unsigned variant; // 0 if no other source has this name, else 1, 2, ...
} ms_named_source;

// Orders by name, and gives 0 exactly when the two are one source.
int ms_source_compare(const Ms__Source *a, const Ms__Source *b);

// The recording's sources in that order. NULL if memory runs out.
ms_named_source *ms_name_sources(const Ms__Recording *recording, ms_arena *arena);

// A copy of its own name, "main chunk", or "source:line". Its data is NULL if memory runs out.
ms_text ms_name_function(const Ms__Function *function, ms_text source_name, ms_arena *arena);

// What follows a source's name in text: ":12", or "#2:12" for variant 2. Line 0 is left out.
enum { MS_PLACE_SUFFIX_SIZE = 24 };
void ms_place_suffix(char suffix[MS_PLACE_SUFFIX_SIZE], unsigned variant, unsigned line);

// The name with that suffix. A failed allocation shows in the arena.
ms_text ms_name_place(const ms_named_source *source, unsigned line, ms_arena *arena);

// What Lua's loader passes on of a file: not a byte-order mark, nor a "#" line up to its break.
ms_text ms_text_as_loaded(ms_text file);

// Reads a text line by line, with Lua's line breaks: \n, \r, \r\n and \n\r.
typedef struct ms_lines {
  const char *next, *end;
  const char *next_lf, *next_cr;
  unsigned number; // Of the line last read.
} ms_lines;

ms_lines ms_lines_of(const Ms__Source *source);
bool ms_lines_next(ms_lines *lines, ms_text *line);

#endif
