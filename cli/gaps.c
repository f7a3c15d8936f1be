#include "cli/gaps.h"

#include "cli/message.h"
#include "report/gaps.h"

bool ms_complain_of_gaps(const Ms__Recording *recording, const char *path) {
  ms_gaps gaps = ms_gaps_of(recording);
  for (size_t i = 0; i < gaps.count; i++)
    ms_complain("%s%s%s", path ?: "", path ? ": " : "", gaps.items[i]);
  return gaps.count > 0;
}
