// Fuzzes the recording reader through to every writer, by way of `report` and `diff`. An input is a
// recording, whose checksum is put right first so that mutations get past it.
#define XXH_INLINE_ALL

#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

#include "cli/command.h"
#include "recording/merge.h"

static char path[32];

static void store_sealed(const uint8_t *data, size_t size) {
  static int fd = -1;
  if (fd < 0) fd = memfd_create("recording", 0);
  snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
  size -= MS_CHECKSUM_SIZE;
  uint64_t checksum = htole64(XXH3_64bits(data + MS_MAGIC_SIZE, size - MS_MAGIC_SIZE));
  if (ftruncate(fd, 0) != 0 || pwrite(fd, data, size, 0) != (ssize_t)size ||
      pwrite(fd, &checksum, sizeof checksum, (off_t)size) != sizeof checksum)
    abort();
}

static bool is_readable(void) {
  ms_merge merge = {0};
  int error = ms_merge_add_file(&merge, path);
  ms_merge_free(&merge);
  return !error;
}

static void run(const ms_command *command, const char *format, const char *last_argument) {
  const char *argv[] = {command->name, "-o/dev/null", "--format",  format,
                        path,          last_argument, (char *)NULL};
  ms_run_command(command, last_argument ? 6 : 5, argv);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < MS_MAGIC_SIZE + MS_CHECKSUM_SIZE) return 0;
  store_sealed(data, size);
  if (!is_readable()) return 0;
  for (const char *const *format = ms_report_command.formats; *format; format++)
    run(&ms_report_command, *format, ms_format_named(*format)->can_annotate ? "--annotate" : NULL);
  run(&ms_report_command, "text", path); // Merged with itself.
  for (const char *const *format = ms_diff_command.formats; *format; format++)
    run(&ms_diff_command, *format, path);
  return 0;
}
