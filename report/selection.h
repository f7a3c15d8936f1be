// Which sources a coverage report lists.
#ifndef MS_REPORT_SELECTION_H
#define MS_REPORT_SELECTION_H

#include <stdbool.h>

typedef struct ms_glob {
  const char *pattern;
  const struct ms_glob *next;
} ms_glob;

typedef struct ms_selection {
  const ms_glob *include, *exclude;
  const char *folder; // The real path that names are relative to.
  const char *script; // A real path that counts as lying under the folder, or NULL.
} ms_selection;

// What `include` matches, or with none, the files under the folder; less what `exclude` matches.
// A glob is matched against the name, and an absolute one against a file's whole path. A glob
// that matches a folder matches all under it.
bool ms_selects(const ms_selection *selection, const char *name, bool is_file);

#endif
