#include "recording/file.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "recording/code.h"

// The header is the magic and the start of the first field: its tag, and its value's first byte.
enum { VERSION_TAG = 0x08, HEADER_SIZE = MS_MAGIC_SIZE + 2 };
enum { MAX_OPCODE_NAME = 32, FIRST_WINDOW_SIZE = 1 << 16 };

// From protobuf's wire format.
enum { VARINT = 0, FIXED_64 = 1, LENGTH_PREFIXED = 2, FIXED_32 = 5, WIRE_TYPES = 8 };
enum { MAX_VARINT_SIZE = 10, SOURCE_TAG = 5 * WIRE_TYPES + LENGTH_PREFIXED };

// The Recording is split into its fields here, and only those go to protobuf-c. That keeps the
// work inside the processor's cache, which matters when a thousand large files are merged.
typedef struct reader {
  int fd;
  ms_recording_visitor visitor;
  uint8_t *window;
  size_t start, end, capacity; // The bytes from `start` to `end` are yet to be used.
  size_t file_size;            // So far.
  FILE *rest;                  // Collects every field that is not a source.
  char *rest_bytes;
  size_t rest_size;
  ms_arena arena;
} reader;

typedef struct field {
  uint64_t tag;
  size_t head_size, size;
} field;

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

static size_t available(const reader *r) {
  return r->end - r->start;
}

static bool make_room(reader *r) {
  if (r->start > 0) {
    memmove(r->window, r->window + r->start, available(r));
    r->end -= r->start;
    r->start = 0;
    return true;
  }
  size_t capacity = MAX(2 * r->capacity, FIRST_WINDOW_SIZE);
  uint8_t *window = realloc(r->window, capacity);
  if (!window) return false;
  r->window = window;
  r->capacity = capacity;
  return true;
}

// Reads until `size` bytes are available or the file ends.
static int want(reader *r, size_t size) {
  while (available(r) < size) {
    if (r->end == r->capacity && !make_room(r)) return ENOMEM;
    ssize_t got = TEMP_FAILURE_RETRY(read(r->fd, r->window + r->end, r->capacity - r->end));
    if (got <= 0) return got < 0 ? errno : 0;
    r->end += got;
    r->file_size += got;
    if (r->file_size > MS_MAX_FILE_SIZE) return MS_OVERSIZED_FILE;
  }
  return 0;
}

static int check_header(const uint8_t *bytes, size_t size) {
  if (size == 0 || memcmp(bytes, MS_FILE_MAGIC, MIN(size, MS_MAGIC_SIZE)) != 0)
    return MS_FOREIGN_FILE;
  if (size < HEADER_SIZE || bytes[MS_MAGIC_SIZE] != VERSION_TAG) return EBADMSG;
  return bytes[MS_MAGIC_SIZE + 1] > MS_FORMAT_VERSION ? MS_NEWER_FORMAT : 0;
}

static int read_header(reader *r) {
  int error = want(r, HEADER_SIZE);
  if (!error) error = check_header(r->window, r->end);
  if (error) return error;
  r->start = MS_MAGIC_SIZE;
  struct stat status;
  if (fstat(r->fd, &status) != 0) return errno;
  return status.st_size > MS_MAX_FILE_SIZE ? MS_OVERSIZED_FILE : 0;
}

static bool read_varint(const reader *r, size_t *offset, uint64_t *value) {
  *value = 0;
  for (unsigned i = 0; i < MAX_VARINT_SIZE && *offset < available(r); i++) {
    uint8_t byte = r->window[r->start + (*offset)++];
    *value |= (uint64_t)(byte & 0x7F) << 7 * i;
    if (byte < 0x80) return true;
  }
  return false;
}

static bool measure_field(const reader *r, field *next) {
  *next = (field){0};
  if (!read_varint(r, &next->head_size, &next->tag)) return false;
  uint64_t length = 0, value;
  switch (next->tag % WIRE_TYPES) {
  case FIXED_32: length = sizeof(uint32_t); break;
  case FIXED_64: length = sizeof(uint64_t); break;
  case VARINT:
    if (!read_varint(r, &next->head_size, &value)) return false;
    break;
  case LENGTH_PREFIXED:
    if (!read_varint(r, &next->head_size, &length)) return false;
    break;
  default: return false;
  }
  next->size = next->head_size + length;
  return length <= MS_MAX_FILE_SIZE;
}

static int unpack(reader *r, const ProtobufCMessageDescriptor *type, const void *bytes, size_t size,
                  const void **message) {
  ms_arena_reset(&r->arena);
  ProtobufCAllocator allocator = ms_arena_allocator(&r->arena);
  *message = protobuf_c_message_unpack(type, &allocator, size, bytes);
  if (*message) return 0;
  return r->arena.failed ? ENOMEM : EBADMSG;
}

static int read_field(reader *r, XXH3_state_t *hash) {
  field next;
  if (!measure_field(r, &next)) return EBADMSG;
  int error = want(r, next.size + MS_CHECKSUM_SIZE);
  if (error) return error;
  if (available(r) < next.size + MS_CHECKSUM_SIZE) return EBADMSG;
  const uint8_t *bytes = r->window + r->start;
  r->start += next.size;
  XXH3_64bits_update(hash, bytes, next.size);
  if (next.tag != SOURCE_TAG) return fwrite(bytes, next.size, 1, r->rest) ? 0 : ENOMEM;
  const void *source;
  error = unpack(r, &ms__source__descriptor, bytes + next.head_size, next.size - next.head_size,
                 &source);
  return error ?: r->visitor.on_source(r->visitor.context, source);
}

static int read_fields(reader *r) {
  XXH3_state_t hash;
  XXH3_64bits_reset(&hash);
  for (;;) {
    int error = want(r, 2 * MAX_VARINT_SIZE + MS_CHECKSUM_SIZE);
    if (!error && available(r) == MS_CHECKSUM_SIZE) break;
    if (!error) error = read_field(r, &hash);
    if (error) return error;
  }
  uint64_t checksum;
  memcpy(&checksum, r->window + r->start, sizeof checksum);
  return le64toh(checksum) == XXH3_64bits_digest(&hash) ? 0 : EBADMSG;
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

static int finish(reader *r) {
  if (fflush(r->rest) != 0) return ENOMEM;
  const void *message;
  int error = unpack(r, &ms__recording__descriptor, r->rest_bytes, r->rest_size, &message);
  if (error) return error;
  const Ms__Recording *rest = message;
  if (rest->format_version != MS_FORMAT_VERSION || !opcodes_are_names(rest)) return EBADMSG;
  return r->visitor.on_end(r->visitor.context, rest);
}

int ms_recording_read(const char *path, ms_recording_visitor visitor) {
  reader r = {.fd = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC), .visitor = visitor};
  if (r.fd < 0) return errno;
  r.rest = open_memstream(&r.rest_bytes, &r.rest_size);
  int error = r.rest ? read_header(&r) : ENOMEM;
  if (!error) error = read_fields(&r);
  if (!error) error = finish(&r);
  if (r.rest) fclose(r.rest);
  free(r.rest_bytes);
  free(r.window);
  ms_arena_free(&r.arena);
  close(r.fd);
  return error;
}
