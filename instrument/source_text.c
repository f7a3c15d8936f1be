#include "instrument/source_text.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "instrument/facts.h"
#include "instrument/state.h"
#include "recording/source.h"

static void accept_text(ms_source *source, const char *text, size_t size) {
  if (!XXH128_isEqual(XXH3_128bits(text, size), source->key.content)) return;
  char *copy = malloc(size + 1);
  if (!copy) return;
  source->text_size = size;
  source->text = memcpy(copy, text, size);
}

void ms_source_recover_from_name(ms_source *source, const char *chunk_name) {
  if (!source->text && chunk_name) accept_text(source, chunk_name, strlen(chunk_name));
}

static void recover_from_file(ms_source *source, const char *directory) {
  char *path;
  if (asprintf(&path, "%s/%s", source->name[0] == '/' ? "" : directory, source->name) < 0) return;
  struct stat status;
  FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
  free(path);
  if (!file) return;
  char *text = calloc((size_t)status.st_size + 1, 1);
  if (text) {
    ms_text loaded =
        ms_text_as_loaded((ms_text){text, fread(text, 1, (size_t)status.st_size, file)});
    accept_text(source, loaded.data, loaded.size);
  }
  free(text);
  fclose(file);
}

static bool has_been_met(const ms_source *source) {
  for (size_t index = 0; index < source->n_functions; index++)
    if (source->functions[index].facts && source->functions[index].facts->code.data) return true;
  return false;
}

void ms_sources_recover_files(ms_state *state) {
  for (ms_source *source = state->sources; source; source = source->hh.next)
    if (source->is_file && !source->text && has_been_met(source))
      recover_from_file(source, state->directory);
}
