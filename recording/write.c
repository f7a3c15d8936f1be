#include "recording/file.h"

#include <endian.h>
#include <errno.h>
#include <string.h>
#include <xxhash.h>

#include "recording/output.h"

typedef struct stream {
  XXH3_state_t hash;
  ms_output output;
  size_t file_size, used;
  uint8_t buffer[8192];
} stream;

typedef struct sink {
  ProtobufCBuffer base;
  stream *stream;
} sink;

static void emit(stream *to, const uint8_t *data, size_t size) {
  to->file_size += size;
  if (to->file_size > MS_MAX_FILE_SIZE && !to->output.error) to->output.error = EFBIG;
  XXH3_64bits_update(&to->hash, data, size);
  ms_output_write(&to->output, data, size);
}

static void flush(stream *to) {
  emit(to, to->buffer, to->used);
  to->used = 0;
}

static void append(ProtobufCBuffer *base, size_t size, const uint8_t *data) {
  stream *to = ((sink *)base)->stream;
  if (size > sizeof to->buffer - to->used) flush(to);
  if (size > sizeof to->buffer) {
    emit(to, data, size);
  } else if (size > 0) {
    memcpy(to->buffer + to->used, data, size);
    to->used += size;
  }
}

int ms_recording_write(const Ms__Recording *recording, const char *path) {
  stream to = {.file_size = MS_MAGIC_SIZE + MS_CHECKSUM_SIZE};
  XXH3_64bits_reset(&to.hash);
  ms_output_open(&to.output, path);
  ms_output_write(&to.output, MS_FILE_MAGIC, MS_MAGIC_SIZE);
  sink packed = {.base.append = append, .stream = &to};
  if (!to.output.error) ms__recording__pack_to_buffer(recording, &packed.base);
  flush(&to);
  uint64_t checksum = htole64(XXH3_64bits_digest(&to.hash));
  ms_output_write(&to.output, &checksum, MS_CHECKSUM_SIZE);
  return ms_output_close(&to.output);
}
