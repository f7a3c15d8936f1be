// The lines that `-- luacov: disable` and `-- luacov: enable` take out of coverage.
#ifndef MS_RECORDING_DISABLED_H
#define MS_RECORDING_DISABLED_H

#include "recording/source.h"

typedef struct ms_disabled_lines {
  bool *by_line;
  size_t size;
} ms_disabled_lines;

// As in luacov, the line of a `disable` is out and the line of an `enable` is in.
// A failed allocation shows in the arena.
ms_disabled_lines ms_find_disabled_lines(const Ms__Source *source, ms_arena *arena);

static inline bool ms_is_disabled(ms_disabled_lines disabled, unsigned line) {
  return line < disabled.size && disabled.by_line[line];
}

#endif
