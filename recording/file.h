// Reading and writing .mscope files.
#ifndef MS_RECORDING_FILE_H
#define MS_RECORDING_FILE_H

#include "recording/arena.h"
#include "recording/recording.pb-c.h"

#define MS_FILE_MAGIC "\x89MSCOPE\n"

enum { MS_FORMAT_VERSION = 1 };
enum { MS_MAGIC_SIZE = 8, MS_CHECKSUM_SIZE = 8, MS_MAX_FILE_SIZE = 1 << 30 };
enum { MS_MAX_OPCODE_NAME = 32 };
enum { MS_MAX_STACK_DEPTH = 512 }; // Some formats spell out the whole stack of each sample.
enum {
  MS_COUNTER_KINDS = MS__KIND__KIND_INSN | MS__KIND__KIND_OPERAND | MS__KIND__KIND_REGISTER,
  MS_TALLY_KINDS = MS_COUNTER_KINDS | MS__KIND__KIND_COVERAGE,
  MS_ALL_KINDS = MS_TALLY_KINDS | MS__KIND__KIND_PROFILE | MS__KIND__KIND_TIMELINE
};

// Replaces `path` atomically, and returns 0 or an errno value. It uses neither the heap nor stdio,
// so a signal handler may call it. It needs about 16 KiB of stack.
int ms_recording_write(const Ms__Recording *recording, const char *path);

// Why a recording is refused, where no errno value says so. A damaged one gives EBADMSG.
enum {
  MS_FOREIGN_FILE = -1,
  MS_NEWER_FORMAT = -2,
  MS_OVERSIZED_FILE = -3,
  MS_OTHER_OPCODES = -4,
  MS_OVERDEEP_STACK = -5
};

// Describes one of those, or an errno value.
const char *ms_recording_strerror(int error);

// Returns 0 or an error. The recording lives in the arena. Code is checked only when it is decoded.
int ms_recording_read(const char *path, ms_arena *arena, const Ms__Recording **recording);

#endif
