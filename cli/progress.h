// One line on a terminal that says what is taking so long. Elsewhere, nothing is written.
#ifndef MS_CLI_PROGRESS_H
#define MS_CLI_PROGRESS_H

// Sets the line, which must be our own ASCII text. It appears once the work has lasted a moment.
__attribute__((format(printf, 1, 2))) void ms_progress(const char *format, ...);

// Makes it appear now.
void ms_progress_show(void);

// Removes it. Call this before writing anything else.
void ms_progress_end(void);

#endif
