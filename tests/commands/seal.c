// Turns an encoded Recording of up to 1 MiB on stdin into a .mscope file on stdout.
#include <endian.h>
#include <stdio.h>
#include <xxhash.h>

#include "recording/file.h"

int main(void) {
  static char message[1 << 20];
  size_t size = fread(message, 1, sizeof message, stdin);
  uint64_t checksum = htole64(XXH3_64bits(message, size));
  fputs(MS_FILE_MAGIC, stdout);
  fwrite(message, 1, size, stdout);
  fwrite(&checksum, 1, sizeof checksum, stdout);
  return !feof(stdin) || fflush(stdout) != 0;
}
