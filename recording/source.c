#include "recording/source.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

int ms_source_compare(const Ms__Source *a, const Ms__Source *b) {
  int order = ms_text_compare(ms_text_of_bytes(a->name), ms_text_of_bytes(b->name));
  if (!order) order = !a->is_file - !b->is_file;
  if (!order) order = ms_text_compare(ms_text_of_bytes(a->digest), ms_text_of_bytes(b->digest));
  return order;
}

static int compare_named(const void *a, const void *b) {
  const ms_named_source *first = a, *second = b;
  return ms_source_compare(first->source, second->source);
}

ms_named_source *ms_name_sources(const Ms__Recording *recording, ms_arena *arena) {
  ms_named_source *named = ms_arena_array(arena, recording->n_sources, sizeof *named);
  if (!named) return NULL;
  bool is_in_order = true; // As a merge leaves them.
  for (size_t i = 0; i < recording->n_sources; i++) {
    const Ms__Source *source = recording->sources[i];
    is_in_order = is_in_order && (i == 0 || ms_source_compare(named[i - 1].source, source) <= 0);
    size_t size = MIN(source->name.len, MS_MAX_SOURCE_NAME);
    named[i].source = source;
    named[i].name = (ms_text){ms_arena_copy(arena, source->name.data, size), size};
    if (!named[i].name.data) return NULL;
  }
  if (!is_in_order) qsort(named, recording->n_sources, sizeof *named, compare_named);
  for (size_t i = 1; i < recording->n_sources; i++) {
    if (ms_text_compare(named[i - 1].name, named[i].name) != 0) continue;
    if (named[i - 1].variant == 0) named[i - 1].variant = 1;
    named[i].variant = named[i - 1].variant + 1;
  }
  return named;
}

ms_text ms_name_function(const Ms__Function *function, ms_text source_name, ms_arena *arena) {
  ms_text name = ms_text_of_bytes(function->name);
  if (name.size == 0 && function->ordinal == 0) name = ms_text_of("main chunk");
  if (name.size > 0) return (ms_text){ms_arena_copy(arena, name.data, name.size), name.size};

  size_t room = sizeof ":4294967295";
  char *place = ms_arena_array(arena, source_name.size + room, 1);
  if (!place) return (ms_text){0};
  char *end = mempcpy(place, source_name.data, source_name.size);
  return (ms_text){place, source_name.size + snprintf(end, room, ":%u", function->line)};
}

void ms_place_suffix(char suffix[MS_PLACE_SUFFIX_SIZE], unsigned variant, unsigned line) {
  *suffix = '\0';
  int size = variant ? snprintf(suffix, MS_PLACE_SUFFIX_SIZE, "#%u", variant) : 0;
  if (line) snprintf(suffix + size, MS_PLACE_SUFFIX_SIZE - size, ":%u", line);
}

ms_text ms_name_place(const ms_named_source *source, unsigned line, ms_arena *arena) {
  char suffix[MS_PLACE_SUFFIX_SIZE];
  ms_place_suffix(suffix, source->variant, line);
  return ms_text_join(source->name, suffix, ms_text_of(""), arena);
}

ms_text ms_text_as_loaded(ms_text file) {
  if (file.size >= 3 && memcmp(file.data, "\xEF\xBB\xBF", 3) == 0) file = ms_text_after(file, 3);
  if (file.size == 0 || *file.data != '#') return file;
  const char *end = memchr(file.data, '\n', file.size);
  return end ? ms_text_after(file, end - file.data) : ms_text_of("\n");
}

static const char *find(const ms_lines *lines, char byte) {
  const char *found = memchr(lines->next, byte, lines->end - lines->next);
  return found ? found : lines->end;
}

ms_lines ms_lines_of(const Ms__Source *source) {
  ms_text text = ms_text_of_bytes(source->text);
  ms_lines lines = {.next = text.data, .end = text.data + text.size};
  lines.next_lf = find(&lines, '\n');
  lines.next_cr = find(&lines, '\r');
  return lines;
}

bool ms_lines_next(ms_lines *lines, ms_text *line) {
  if (lines->next == lines->end) return false;
  if (lines->next_lf < lines->next) lines->next_lf = find(lines, '\n');
  if (lines->next_cr < lines->next) lines->next_cr = find(lines, '\r');
  const char *stop = MIN(lines->next_lf, lines->next_cr);
  *line = (ms_text){lines->next, stop - lines->next};
  bool is_pair = MAX(lines->next_lf, lines->next_cr) - stop == 1;
  lines->next = stop + MIN(is_pair ? 2 : 1, lines->end - stop);
  lines->number++;
  return true;
}
