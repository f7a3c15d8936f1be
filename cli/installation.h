// The files that come with the command. They are found relative to it, so the tree can be moved.
#ifndef MS_CLI_INSTALLATION_H
#define MS_CLI_INSTALLATION_H

#include "recording/arena.h"

// The words that run moonscope-lua with `options` and then `operands`. Both end with NULL, or are
// NULL. Complains and returns NULL if it cannot.
const char **ms_interpreter_command(const char *const *options, const char *const *operands,
                                    ms_arena *arena);

// Makes later children find moonscope-lua as `lua` and `lua5.4`, and libmoonscope as
// liblua5.4.so.0. Complains and returns false if it cannot.
bool ms_stand_in_for_lua(void);

#endif
