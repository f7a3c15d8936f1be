// Reading and writing .mscope files.
#ifndef MS_RECORDING_FILE_H
#define MS_RECORDING_FILE_H

#include "recording/recording.pb-c.h"

enum { MS_FORMAT_VERSION = 1 };

// Replaces `path` atomically, and returns 0 or an errno value. It uses neither the heap nor stdio,
// so a signal handler may call it.
int ms_recording_write(const Ms__Recording *recording, const char *path);

#endif
