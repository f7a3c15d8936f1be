// lua_load, which also notes what was loaded.
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "instrument/coverage.h"
#include "instrument/profile_run.h"
#include "instrument/sources.h"
#include "instrument/state.h"
#include "instrument/whole_run.h"
#include "vm/bytecode.h"
#include "vm/observer.h"

// Sits between the program's reader and the compiler.
typedef struct tap {
  XXH3_state_t hash;
  lua_Reader reader;
  void *data;
  size_t size;
  bool is_binary, keeps_text;
  char *text;
  size_t capacity;
} tap;

static void keep_text(tap *tap, const char *piece, size_t size) {
  if (tap->size + size > tap->capacity) {
    tap->capacity = 2 * tap->size + size;
    char *grown = realloc(tap->text, tap->capacity);
    tap->keeps_text = grown != NULL;
    if (!grown) return;
    tap->text = grown;
  }
  memcpy(tap->text + tap->size, piece, size);
}

static const char *read_through_tap(lua_State *L, void *data, size_t *size) {
  tap *tap = data;
  const char *piece = tap->reader(L, tap->data, size);
  if (!piece || *size == 0) return piece;
  if (tap->size == 0) tap->is_binary = *piece == LUA_SIGNATURE[0];
  if (tap->keeps_text && !tap->is_binary) keep_text(tap, piece, *size);
  XXH3_128bits_update(&tap->hash, piece, *size);
  tap->size += *size;
  return piece;
}

static const char *name_of_file(const ms_state *state, const char *path, char buffer[PATH_MAX]) {
  if (!realpath(path, buffer)) return NULL;
  size_t size = state->directory ? strlen(state->directory) : 0;
  bool inside = size > 0 && strncmp(buffer, state->directory, size) == 0 && buffer[size] == '/';
  return inside ? buffer + size + 1 : buffer;
}

static const char *name_of_string(const char *name, XXH128_hash_t content, char buffer[PATH_MAX]) {
  if (*name == '=') return name + 1;
  if (*name == '@') {
    for (name++; strncmp(name, "./", 2) == 0;) name += 2;
    return name;
  }
  bool is_its_text = XXH128_isEqual(XXH3_128bits(name, strlen(name)), content);
  if (*name && !is_its_text) return name;
  ms_vm_short_source(buffer, name);
  return buffer;
}

static void note_chunk(lua_State *L, tap *tap, const char *path, const char *given_name) {
  ms_state *state = ms_state_of(L);
  ms_proto *chunk = ms_vm_proto_at(L, -1);
  XXH128_hash_t content = XXH3_128bits_digest(&tap->hash);
  char buffer[PATH_MAX];
  // A compiled file's lines are those of the source that it names.
  const char *name = path && !tap->is_binary ? name_of_file(state, path, buffer) : NULL;
  bool is_file = name != NULL;
  const char *own_name = ms_vm_outline_of(chunk).source;
  if (!own_name) own_name = *given_name == LUA_SIGNATURE[0] ? "=?" : given_name;
  if (!is_file) name = name_of_string(own_name, content, buffer);

  ms_profile_run_note_load();
  if (state->run) ms_run_follow_fork(state);
  ms_run_lock(state);
  ms_source *source = ms_source_adopt(state, chunk, name, is_file, content);
  if (source && !source->text && tap->keeps_text && tap->text) {
    source->text = tap->text;
    source->text_size = tap->size;
    tap->text = NULL;
  }
  ms_cover_chunk(state, chunk);
  ms_run_unlock(state);
}

int ms_load_file(const char *path, lua_State *L, lua_Reader reader, void *data, const char *name,
                 const char *mode) {
  tap tap; // Not zeroed, since the hash's state is large.
  tap.reader = reader;
  tap.data = data;
  tap.size = tap.capacity = 0;
  tap.is_binary = false;
  tap.keeps_text = (!path || ms_state_of(L)->run) && ms_meters_are_on(ms_state_of(L));
  tap.text = NULL;
  XXH3_INITSTATE(&tap.hash);
  XXH3_128bits_reset(&tap.hash);

  int status = ms_vm_load(L, read_through_tap, &tap, name, mode);
  int readers_errno = errno;
  if (status == LUA_OK) note_chunk(L, &tap, path, name ? name : "=?");
  free(tap.text);
  errno = readers_errno;
  return status == LUA_OK ? ms_vm_report_load(L) : status;
}

__attribute__((visibility("default"))) int lua_load(lua_State *L, lua_Reader reader, void *dt,
                                                    const char *chunkname, const char *mode) {
  return ms_load_file(NULL, L, reader, dt, chunkname, mode);
}
