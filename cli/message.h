// How the command says that something went wrong.
#ifndef MS_CLI_MESSAGE_H
#define MS_CLI_MESSAGE_H

enum { MS_EXIT_USAGE = 2 };

// Prints one line on stderr, whatever bytes the arguments hold.
__attribute__((format(printf, 1, 2))) void ms_complain(const char *format, ...);

// Returns the exit status for a command that has printed its result with stdio.
int ms_finish_printing(void);

#endif
