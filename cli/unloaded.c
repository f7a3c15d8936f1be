#include "cli/unloaded.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/child.h"
#include "cli/installation.h"
#include "cli/message.h"
#include "cli/progress.h"
#include "cli/project.h"
#include "cli/run_folder.h"
#include "recording/path.h"
#include "report/coverage.h"

// Names come in, and problems go out, each ended by a NUL.
static const char *const compiler[] = {
    "-E", "-e",
    "for name in io.read('a'):gmatch('[^\\0]+') do\n"
    "  local _, problem = loadfile(name, 't')\n"
    "  if problem then io.write(name, ' is left out: ', problem, '\\0') end\n"
    "end",
    NULL};

typedef struct search {
  const ms_selection *selection;
  ms_map known; // By the hash of a name.
  FILE *names, *problems;
  size_t n_found, n_broken;
  ms_arena arena;
} search;

// Returns whether the name is new.
static bool learn(search *s, ms_text name) {
  ms_map_entry *entry = ms_map_at(&s->known, &s->arena, ms_text_hash(name, 0));
  return entry && entry->count++ == 0;
}

static void consider(search *s, const char *path) {
  const char *name = ms_name_of_path(ms_text_of(path), ms_text_of(s->selection->folder)).data;
  if (!ms_selects(s->selection, name, true) || !learn(s, ms_text_of(name))) return;
  fwrite(name, strlen(name) + 1, 1, s->names);
  s->n_found++;
}

// Links are not followed, so every path is real. A file that a glob names outright need not end in
// ".lua", and a hidden one is found only so.
static void walk(search *s, const char *pattern) {
  char start[PATH_MAX];
  if (!ms_find_glob_start(pattern, s->selection->folder, start, &s->arena)) return;
  FTS *tree = fts_open((char *[]){start, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
  s->arena.failed |= !tree;
  for (FTSENT *entry; tree && (entry = fts_read(tree));) {
    bool is_start = entry->fts_level == FTS_ROOTLEVEL;
    bool is_lua = ms_is_lua_name(ms_text_of(entry->fts_name));
    if (!is_start && *entry->fts_name == '.')
      fts_set(tree, entry, FTS_SKIP);
    else if (entry->fts_info == FTS_F && (is_start || is_lua))
      consider(s, entry->fts_path);
    else if (entry->fts_info == FTS_DNR)
      ms_complain("cannot look for Lua files in %s: %s", entry->fts_path,
                  strerror(entry->fts_errno));
  }
  if (tree) fts_close(tree);
}

static void find_unloaded(search *s, const Ms__Recording *recording) {
  for (size_t i = 0; i < recording->n_sources; i++)
    if (ms_has_coverage(recording->sources[i]))
      learn(s, ms_text_of_bytes(recording->sources[i]->name));
  for (const ms_glob *glob = s->selection->include; glob; glob = glob->next) walk(s, glob->pattern);
}

static void complain_of_problems(search *s) {
  char *problem = NULL;
  rewind(s->problems);
  for (size_t room = 0; getdelim(&problem, &room, '\0', s->problems) > 0; s->n_broken++)
    ms_complain("%s", problem);
  free(problem);
}

static bool compile(search *s, ms_merge *compiled) {
  ms_child child = {
      .argv = ms_interpreter_command(compiler, NULL, &s->arena),
      .streams = (int[]){fileno(s->names), fileno(s->problems), STDERR_FILENO},
      .directory = s->selection->folder,
  };
  if (!child.argv) return false;
  ms_progress("Compiling the files that were never loaded: %zu", s->n_found);
  ms_signal_settings original;
  ms_hold_signals(&original);
  ms_run_folder folder;
  bool is_open = ms_run_folder_open(&folder, MS__KIND__KIND_COVERAGE, s->selection->folder);
  int status = is_open ? ms_run_child(&child, &original) : 0;
  bool is_sound = is_open && ms_run_folder_close(&folder, compiled);
  ms_release_signals(&original);
  complain_of_problems(s);
  if (status != 0) ms_complain("cannot compile the files that were never loaded");
  return is_sound && status == 0;
}

// Leaves out the compiling chunk itself.
static int add_files(ms_merge *merge, const Ms__Recording *compiled) {
  if (!compiled) return ENOMEM;
  Ms__Recording files = *compiled;
  files.directory = merge->sum.directory;
  files.n_sources = 0;
  for (size_t i = 0; i < compiled->n_sources; i++)
    if (compiled->sources[i]->is_file) files.sources[files.n_sources++] = compiled->sources[i];
  return ms_merge_add(merge, &files);
}

static bool compile_and_add(search *s, ms_merge *merge) {
  ms_merge compiled = {0};
  bool is_compiled = compile(s, &compiled);
  int error = is_compiled ? add_files(merge, ms_merge_result(&compiled)) : 0;
  if (error)
    ms_complain("cannot add the files that were never loaded: %s", ms_recording_strerror(error));
  ms_merge_free(&compiled);
  return is_compiled && !error;
}

static FILE *open_scratch(void) {
  int fd = memfd_create("moonscope", MFD_CLOEXEC);
  return fd < 0 ? NULL : fdopen(fd, "w+");
}

bool ms_add_unloaded(ms_merge *merge, const ms_selection *selection, size_t *n_broken) {
  search s = {selection, .names = open_scratch(), .problems = open_scratch()};
  const Ms__Recording *recording = ms_merge_result(merge);
  bool is_sound = recording && s.names && s.problems;
  if (is_sound) find_unloaded(&s, recording);
  is_sound = is_sound && !s.arena.failed && !ferror(s.names) && fseek(s.names, 0, SEEK_SET) == 0;
  if (!is_sound) ms_complain("cannot list the files that were never loaded: %m");
  if (is_sound && s.n_found > 0) is_sound = compile_and_add(&s, merge);
  *n_broken = s.n_broken;
  if (s.names) fclose(s.names);
  if (s.problems) fclose(s.problems);
  ms_arena_free(&s.arena);
  return is_sound;
}
