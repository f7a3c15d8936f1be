#include "report/selection.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

static bool matches(const ms_glob *glob, const char *name, const char *path) {
  for (; glob; glob = glob->next)
    if (fnmatch(glob->pattern, *glob->pattern == '/' ? path : name, FNM_LEADING_DIR) == 0)
      return true;
  return false;
}

// A recording made in the root has only absolute names.
static bool is_under_folder(const ms_selection *selection, const char *name) {
  return *name != '/' || strcmp(selection->folder, "/") == 0 ||
         (selection->script && strcmp(selection->script, name) == 0);
}

bool ms_selects(const ms_selection *selection, const char *name, bool is_file) {
  char joined[2 * PATH_MAX];
  const char *path = name;
  if (is_file && *name != '/') {
    snprintf(joined, sizeof joined, "%s/%s", selection->folder, name);
    path = joined;
  }
  bool is_included = selection->include ? matches(selection->include, name, path)
                                        : is_file && is_under_folder(selection, name);
  return is_included && !matches(selection->exclude, name, path);
}
