// What a file descriptor, and the environment, say of the terminal behind it.
#ifndef MS_CLI_TERMINAL_H
#define MS_CLI_TERMINAL_H

#include <stdbool.h>

// Whether `fd` is a terminal that obeys escape sequences.
bool ms_is_capable_terminal(int fd);

bool ms_terminal_wants_colour(int fd);

// In columns, or 0 if nothing says.
unsigned ms_terminal_width(int fd);

#endif
