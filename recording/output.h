// Writing a file so that it is either replaced whole or left as it was.
//
// The bytes go to a temporary file beside the target, which is then renamed over it. A symbolic
// link is followed, and an existing file keeps its mode. What cannot be replaced (a device, a FIFO,
// /dev/stdout) is written directly. Nothing here uses the heap or stdio, so a signal handler may.
#ifndef MS_RECORDING_OUTPUT_H
#define MS_RECORDING_OUTPUT_H

#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct ms_output {
  int error; // The first failure. Setting it abandons the output.
  int fd, folder;
  bool replaces;
  char name[NAME_MAX + 1];
  char temporary[32]; // Empty when writing directly.
  sigset_t old_mask;
} ms_output;

// Whether `path` could be written, as 0 or an errno value. It neither creates nor changes it.
int ms_output_check(const char *path);

// Whether writing to `path` would replace the file at `other`, which need not exist yet.
bool ms_output_would_replace(const char *path, const char *other);

// Every open needs a close, which returns 0 or the errno value of the first step that failed.
void ms_output_open(ms_output *output, const char *path);
void ms_output_open_descriptor(ms_output *output, int fd);
void ms_output_write(ms_output *output, const void *data, size_t size);
int ms_output_close(ms_output *output);

#endif
