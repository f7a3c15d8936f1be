#include "recording/file.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "recording/code.h"
#include "recording/profile.h"
#include "recording/timeline.h"
#include "recording/unpack.h"

// The header is the magic and the start of the first field: its tag, and its value's first byte.
enum { VERSION_TAG = 0x08, HEADER_SIZE = MS_MAGIC_SIZE + 2 };
enum { FIRST_CAPACITY = 4096 };

typedef struct reader {
  int fd;
  ms_arena *arena;
  uint8_t *bytes;
  size_t size, capacity;
} reader;

const char *ms_recording_strerror(int error) {
  switch (error) {
  case MS_FOREIGN_FILE: return "not a Moonscope recording";
  case MS_NEWER_FORMAT: return "the recording is in a newer format than this Moonscope reads";
  case MS_OVERSIZED_FILE: return "the recording is larger than the limit of 1 GiB";
  case MS_OVERDEEP_STACK: return "the recording has a stack deeper than the limit of 512 frames";
  case MS_OTHER_OPCODES: return "the recording has other opcodes than those before it";
  case EBADMSG: return "the recording is cut short or damaged";
  default: return strerror(error);
  }
}

// Reads until the file ends or `capacity` bytes have been read in all.
static int read_up_to(reader *r, size_t capacity) {
  uint8_t *bytes = ms_arena_take(r->arena, capacity);
  if (!bytes) return ENOMEM;
  if (r->size > 0) memcpy(bytes, r->bytes, r->size);
  r->bytes = bytes;
  r->capacity = capacity;
  while (r->size < capacity) {
    ssize_t got = TEMP_FAILURE_RETRY(read(r->fd, bytes + r->size, capacity - r->size));
    if (got <= 0) return got < 0 ? errno : 0;
    r->size += got;
  }
  return 0;
}

static int check_header(const uint8_t *bytes, size_t size) {
  if (size == 0 || memcmp(bytes, MS_FILE_MAGIC, MIN(size, MS_MAGIC_SIZE)) != 0)
    return MS_FOREIGN_FILE;
  if (size < HEADER_SIZE || bytes[MS_MAGIC_SIZE] != VERSION_TAG) return EBADMSG;
  return bytes[MS_MAGIC_SIZE + 1] > MS_FORMAT_VERSION ? MS_NEWER_FORMAT : 0;
}

// A pipe has no size to go by.
static int read_whole(reader *r) {
  struct stat status;
  if (fstat(r->fd, &status) != 0) return errno;
  int error = read_up_to(r, HEADER_SIZE) ?: check_header(r->bytes, r->size);
  while (!error && r->size == r->capacity) {
    size_t known_size = MAX(r->size, (size_t)status.st_size);
    if (known_size > MS_MAX_FILE_SIZE) return MS_OVERSIZED_FILE;
    size_t capacity = MAX(known_size + 1, 2 * r->size + FIRST_CAPACITY);
    error = read_up_to(r, MIN(capacity, MS_MAX_FILE_SIZE + 1));
  }
  return error;
}

// Writers print opcode names as they are, and use them as keys.
static bool opcodes_are_names(const Ms__Recording *recording) {
  if (recording->n_opcodes > MS_MAX_OPCODES) return false;
  for (size_t i = 0; i < recording->n_opcodes; i++) {
    const char *name = recording->opcodes[i];
    size_t length = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    if (length == 0 || length > MS_MAX_OPCODE_NAME || name[length] != '\0') return false;
    for (size_t j = 0; j < i; j++)
      if (strcmp(name, recording->opcodes[j]) == 0) return false;
  }
  return true;
}

static bool is_sound(const Ms__Recording *recording) {
  for (size_t i = 0; i < recording->n_profiles; i++)
    if (!ms_profile_is_sound(recording->profiles[i])) return false;
  for (size_t i = 0; i < recording->n_timelines; i++)
    if (!ms_timeline_is_sound(recording->timelines[i])) return false;
  return recording->format_version == MS_FORMAT_VERSION && opcodes_are_names(recording);
}

static int check_depths(const Ms__Profile *profile, ms_arena *arena) {
  uint16_t *depths = ms_arena_array(arena, profile->n_nodes + 1, sizeof *depths);
  if (!depths) return ENOMEM;
  for (size_t i = 0; i < profile->n_nodes; i++) {
    depths[i + 1] = depths[profile->nodes[i]->parent] + 1;
    if (depths[i + 1] > MS_MAX_STACK_DEPTH) return MS_OVERDEEP_STACK;
  }
  return 0;
}

static int unpack(const reader *r, const Ms__Recording **recording) {
  if (r->size < MS_MAGIC_SIZE + MS_CHECKSUM_SIZE) return EBADMSG;
  ProtobufCBinaryData message = {r->size - MS_MAGIC_SIZE - MS_CHECKSUM_SIZE,
                                 r->bytes + MS_MAGIC_SIZE};
  uint64_t checksum;
  memcpy(&checksum, message.data + message.len, sizeof checksum);
  if (le64toh(checksum) != XXH3_64bits(message.data, message.len)) return EBADMSG;
  const Ms__Recording *unpacked = *recording = ms_unpack_recording(message, r->arena);
  if (!unpacked) return r->arena->failed ? ENOMEM : EBADMSG;
  int error = is_sound(unpacked) ? 0 : EBADMSG;
  for (size_t i = 0; !error && i < unpacked->n_profiles; i++)
    error = check_depths(unpacked->profiles[i], r->arena);
  return error;
}

int ms_recording_read(const char *path, ms_arena *arena, const Ms__Recording **recording) {
  reader r = {.fd = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC), .arena = arena};
  if (r.fd < 0) return errno;
  int error = read_whole(&r);
  close(r.fd);
  return error ?: unpack(&r, recording);
}
