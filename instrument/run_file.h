// One recording's files in the command's folder. See recording/run.h.
#ifndef MS_INSTRUMENT_RUN_FILE_H
#define MS_INSTRUMENT_RUN_FILE_H

#include <stdbool.h>

// Returns the path of a new marker, to be freed, or NULL if it could not be made.
char *ms_run_file_begin(void);

// Has `write` save the recording, which replaces any earlier one, so nothing counts twice. It
// returns 0 or an errno value. The marker stays unless `is_last`. A signal handler may call this.
void ms_run_file_save(const char *marker, bool is_last, int (*write)(void *data, const char *path),
                      void *data);

#endif
