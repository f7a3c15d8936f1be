#include "cli/project.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "recording/path.h"

#define GLOB_SPECIALS "*?[\\"

enum { LONGEST_FIRST_LINE = 4096 };

static bool has_files_here(const Ms__Recording *recording, ms_arena *arena) {
  for (size_t i = 0; i < recording->n_sources; i++) {
    ms_text name = ms_text_of_bytes(recording->sources[i]->name);
    if (recording->sources[i]->is_file && !ms_path_is_absolute(name) &&
        access(ms_path_of_name(name, ms_text_of("."), arena).data, F_OK) == 0)
      return true;
  }
  return false;
}

const char *ms_find_project(const Ms__Recording *recording, ms_arena *arena) {
  ms_text directory = ms_text_of_bytes(recording->directory);
  const char *recorded = ms_text_join(directory, "", ms_text_of(""), arena).data;
  char here[PATH_MAX];
  if (!getcwd(here, sizeof here)) return recorded;
  if (access(recorded, F_OK) == 0 && !has_files_here(recording, arena)) return recorded;
  return ms_text_printf(arena, "%s", here).data;
}

const char *ms_find_glob_start(const char *pattern, const char *folder, char start[PATH_MAX],
                               ms_arena *arena) {
  ms_text fixed = {pattern, strcspn(pattern, GLOB_SPECIALS)};
  if (pattern[fixed.size] != '\0') fixed = ms_path_parent(fixed);
  if (fixed.size == 0 && *pattern == '/') return NULL; // Never the whole disk.
  const char *path = ms_path_of_name(fixed, ms_text_of(folder), arena).data;
  return realpath(path, start) ? pattern + fixed.size : NULL;
}

// NULL if the glob is real as it stands, or leads nowhere.
static const char *real_pattern(const char *pattern, const char *folder, ms_arena *arena) {
  char start[PATH_MAX], escaped[2 * PATH_MAX], *end = escaped;
  const char *rest = ms_find_glob_start(pattern, folder, start, arena);
  if (!rest || rest == pattern) return NULL;
  ms_text spelt = ms_path_of_name((ms_text){pattern, rest - pattern}, ms_text_of(folder), arena);
  if (strcmp(spelt.data, start) == 0) return NULL;
  for (const char *next = start; *next; next++) {
    if (strchr(GLOB_SPECIALS, *next)) *end++ = '\\';
    *end++ = *next;
  }
  return ms_text_join((ms_text){escaped, end - escaped}, "", ms_text_of(rest), arena).data;
}

const ms_glob *ms_with_real_globs(const ms_glob *globs, const char *folder, ms_arena *arena) {
  for (const ms_glob *given = globs; given; given = given->next) {
    const char *pattern = real_pattern(given->pattern, folder, arena);
    ms_glob *real = pattern ? ms_arena_take(arena, sizeof *real) : NULL;
    if (!real) continue;
    *real = (ms_glob){pattern, globs};
    globs = real;
  }
  return globs;
}

static bool holds_text(const char *path, ms_text text) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return false;
  size_t size = status.st_size;
  if (size < text.size || size > text.size + LONGEST_FIRST_LINE) return false;
  FILE *file = fopen(path, "rbe");
  char *bytes = malloc(size + 1);
  bool holds = file && bytes && fread(bytes, 1, size, file) == size &&
               ms_text_compare(ms_text_as_loaded((ms_text){bytes, size}), text) == 0;
  free(bytes);
  if (file) fclose(file);
  return holds;
}

// The versions of one name stand together. Returns how many there are.
static size_t locate_versions(ms_covered_source *first, size_t n_left, const char *path) {
  size_t count = 1;
  while (count < n_left && ms_text_compare(first[count].named.name, first->named.name) == 0)
    count++;
  ms_covered_source *current = NULL;
  for (ms_covered_source *next = first; !current && next < first + count; next++) {
    const Ms__Source *source = next->named.source;
    if (!source->is_file) continue;
    if (count == 1 ? access(path, F_OK) == 0 : holds_text(path, ms_text_of_bytes(source->text)))
      current = next;
  }
  if (!current) return count;
  current->path = path;
  for (size_t i = 0; i < count; i++) first[i].is_stale = &first[i] != current;
  return count;
}

const ms_covered_source *ms_locate_sources(ms_coverage_report *coverage, const char *folder,
                                           ms_arena *arena) {
  char here[PATH_MAX];
  bool is_here = getcwd(here, sizeof here) && strcmp(here, folder) == 0;
  for (size_t i = 0; i < coverage->n_sources;) {
    ms_text path = coverage->sources[i].named.name;
    if (!is_here) path = ms_path_of_name(path, ms_text_of(folder), arena);
    i += locate_versions(&coverage->sources[i], coverage->n_sources - i, path.data);
  }
  for (size_t i = 0; i < coverage->n_sources; i++)
    if (coverage->sources[i].is_stale) return &coverage->sources[i];
  return NULL;
}
