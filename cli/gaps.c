#include "cli/gaps.h"

#include "cli/message.h"

static void complain(const char *path, const char *gap) {
  ms_complain("%s%s%s", path ?: "", path ? ": " : "", gap);
}

bool ms_complain_of_gaps(const Ms__Recording *recording, const char *path) {
  if (recording->is_incomplete)
    complain(path, "memory ran out while counting, so some counts are too low");
  if (recording->lacks_states)
    complain(path, "a process of the run never saved, so its counts are missing");
  return recording->is_incomplete || recording->lacks_states;
}
