// Real paths as text. Nothing here looks at a disk: they may be another machine's.
#ifndef MS_RECORDING_PATH_H
#define MS_RECORDING_PATH_H

#include "recording/text.h"

bool ms_path_is_absolute(ms_text path);

// Whether it ends in ".lua".
bool ms_is_lua_name(ms_text name);

// Whether `path` is `folder` or lies under it.
bool ms_path_is_within(ms_text path, ms_text folder);

// What follows the last slash, and what comes before it.
ms_text ms_path_last(ms_text path);
ms_text ms_path_parent(ms_text path);

// From a file's name in a recording to its path, and back. A path that is made ends in a NUL, and
// a failure to make it shows in the arena.
ms_text ms_path_of_name(ms_text name, ms_text directory, ms_arena *arena);
ms_text ms_name_of_path(ms_text path, ms_text directory);

#endif
