// Finishing what open_memstream began.
#ifndef MS_REPORT_MEMORY_STREAM_H
#define MS_REPORT_MEMORY_STREAM_H

#include <stdio.h>
#include <stdlib.h>

#include "recording/arena.h"
#include "recording/text.h"

// Closes the stream, which may be NULL, and returns whether `*data` holds all that was written.
static inline bool ms_close_memory_stream(FILE *out, char *const *data) {
  if (!out) return false;
  bool is_whole = !ferror(out);
  return fclose(out) == 0 && is_whole && *data;
}

// The same, and moves the text into the arena, where a failure shows.
static inline ms_text ms_close_into_arena(FILE *out, char *const *data, const size_t *size,
                                          ms_arena *arena) {
  const char *copy = ms_close_memory_stream(out, data) ? ms_arena_copy(arena, *data, *size) : NULL;
  free(*data);
  arena->failed |= !copy;
  return copy ? (ms_text){copy, *size} : ms_text_of("");
}

#endif
