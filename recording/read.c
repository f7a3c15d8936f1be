#include "recording/file.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "recording/code.h"

// The header is the magic and the start of the first field: its tag, and its value's first byte.
enum { VERSION_TAG = 0x08, HEADER_SIZE = MS_MAGIC_SIZE + 2 };
enum { MAX_OPCODE_NAME = 32 };

const char *ms_recording_strerror(int error) {
  switch (error) {
  case MS_FOREIGN_FILE: return "not a Moonscope recording";
  case MS_NEWER_FORMAT: return "the recording is in a newer format than this Moonscope reads";
  case MS_OVERSIZED_FILE: return "the recording is larger than the limit of 1 GiB";
  case MS_OTHER_OPCODES: return "the recording has other opcodes than those before it";
  case EBADMSG: return "the recording is cut short or damaged";
  default: return strerror(error);
  }
}

// Reads until the file ends or `goal` bytes are in.
static int fill(ms_reader *reader, int fd, size_t goal) {
  if (goal > reader->capacity) {
    uint8_t *bytes = realloc(reader->bytes, goal);
    if (!bytes) return ENOMEM;
    reader->bytes = bytes;
    reader->capacity = goal;
  }
  while (reader->size < goal) {
    ssize_t got = TEMP_FAILURE_RETRY(read(fd, reader->bytes + reader->size, goal - reader->size));
    if (got <= 0) return got < 0 ? errno : 0;
    reader->size += got;
  }
  return 0;
}

static int check_header(const uint8_t *bytes, size_t size) {
  if (size == 0 || memcmp(bytes, MS_FILE_MAGIC, MIN(size, MS_MAGIC_SIZE)) != 0)
    return MS_FOREIGN_FILE;
  if (size < HEADER_SIZE || bytes[MS_MAGIC_SIZE] != VERSION_TAG) return EBADMSG;
  return bytes[MS_MAGIC_SIZE + 1] > MS_FORMAT_VERSION ? MS_NEWER_FORMAT : 0;
}

static int load(ms_reader *reader, int fd) {
  reader->size = 0;
  int error = fill(reader, fd, HEADER_SIZE);
  if (!error) error = check_header(reader->bytes, reader->size);
  if (error) return error;
  struct stat status;
  if (fstat(fd, &status) != 0) return errno;
  // Asking for a byte more than is expected finds the end. A pipe gives no size, so that doubles.
  for (size_t expected = MAX(status.st_size, HEADER_SIZE); expected <= MS_MAX_FILE_SIZE;) {
    error = fill(reader, fd, expected + 1);
    if (error || reader->size <= expected) return error;
    expected = MAX(MIN(2 * expected, MS_MAX_FILE_SIZE), reader->size);
  }
  return MS_OVERSIZED_FILE;
}

// Writers print opcode names as they are, and use them as keys.
static bool opcodes_are_names(const Ms__Recording *recording) {
  if (recording->n_opcodes > MS_MAX_OPCODES) return false;
  for (size_t i = 0; i < recording->n_opcodes; i++) {
    const char *name = recording->opcodes[i];
    size_t length = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    if (length == 0 || length > MAX_OPCODE_NAME || name[length] != '\0') return false;
    for (size_t j = 0; j < i; j++)
      if (strcmp(name, recording->opcodes[j]) == 0) return false;
  }
  return true;
}

static int unpack(ms_reader *reader, const Ms__Recording **result) {
  if (reader->size < HEADER_SIZE + MS_CHECKSUM_SIZE) return EBADMSG;
  const uint8_t *body = reader->bytes + MS_MAGIC_SIZE;
  size_t size = reader->size - MS_MAGIC_SIZE - MS_CHECKSUM_SIZE;
  uint64_t checksum;
  memcpy(&checksum, body + size, sizeof checksum);
  if (le64toh(checksum) != XXH3_64bits(body, size)) return EBADMSG;

  ms_arena_reset(&reader->arena);
  ProtobufCAllocator allocator = ms_arena_allocator(&reader->arena);
  const Ms__Recording *recording = ms__recording__unpack(&allocator, size, body);
  if (!recording) return reader->arena.failed ? ENOMEM : EBADMSG;
  if (recording->format_version != MS_FORMAT_VERSION || !opcodes_are_names(recording))
    return EBADMSG;
  *result = recording;
  return 0;
}

int ms_recording_read(ms_reader *reader, const char *path, const Ms__Recording **recording) {
  int fd = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
  if (fd < 0) return errno;
  int error = load(reader, fd);
  close(fd);
  return error ?: unpack(reader, recording);
}

void ms_reader_free(ms_reader *reader) {
  free(reader->bytes);
  ms_arena_free(&reader->arena);
  *reader = (ms_reader){0};
}
