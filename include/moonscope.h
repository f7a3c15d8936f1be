// Moonscope's C API. Link libmoonscope in place of liblua: it holds all of Lua 5.4 too.
//
// Every function that takes a lua_State accepts any thread of that state and, like Lua's own API,
// must be called by the OS thread that is using the state. None raises a Lua error or runs Lua
// code unless it says so.
#ifndef MOONSCOPE_H
#define MOONSCOPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <lua.h>

#define MOONSCOPE_API __attribute__((visibility("default")))

// Opens the `moonscope` module. It can see locals as `debug` can, so luaL_openlibs leaves it out:
//   luaL_requiref(L, "moonscope", luaopen_moonscope, 0);
MOONSCOPE_API int luaopen_moonscope(lua_State *L);

// ---- Counters

// Three independent switches, all off at first. Each covers every coroutine, and finalizers.
typedef enum moonscope_counter {
  MOONSCOPE_INSN = 1, // Opcodes, bigrams and functions.
  MOONSCOPE_OPERAND = 2,
  MOONSCOPE_REGISTER = 4,
  MOONSCOPE_ALL_COUNTERS = 7,
} moonscope_counter;

// `counters` is a sum of those values. Start and stop are idempotent and keep the counts. Clear
// wipes the counts and leaves the switches. Running tells whether all of `counters` are on.
MOONSCOPE_API void moonscope_counters_start(lua_State *L, unsigned counters);
MOONSCOPE_API void moonscope_counters_stop(lua_State *L, unsigned counters);
MOONSCOPE_API void moonscope_counters_clear(lua_State *L, unsigned counters);
MOONSCOPE_API bool moonscope_counters_running(lua_State *L, unsigned counters);

// A snapshot of counts. It belongs to the caller, and may outlive its state.
typedef struct moonscope_usage moonscope_usage;

// What the switches have counted so far. Returns NULL with errno set to ENOMEM if memory ran out,
// now or while counting: a usage is never incomplete.
MOONSCOPE_API moonscope_usage *moonscope_usage_take(lua_State *L);
MOONSCOPE_API void moonscope_usage_free(moonscope_usage *usage);

// Counts all that runs between the two calls, whatever the switches say. Call both from one C
// function or its continuation, with the same L. Counts nest, pause while L is suspended, and are
// dropped if that function fails or returns first.
// Begin returns 0 or ENOMEM. End fails as moonscope_usage_take does, or with EINVAL if the
// innermost thing that the running function has begun is not a count.
MOONSCOPE_API int moonscope_count_begin(lua_State *L);
MOONSCOPE_API moonscope_usage *moonscope_count_end(lua_State *L);

// Strings in these rows last as long as their usage, and end with a NUL.
typedef struct moonscope_insn {
  const char *opcode; // As `luac -l` names it.
  uint64_t count;
} moonscope_insn;

typedef struct moonscope_bigram {
  const char *first, *second;
  uint64_t count;
} moonscope_bigram;

typedef struct moonscope_operand {
  const char *opcode;
  const char *field; // "A", "B", "C", "Bx" or "sJ"
  const char *text;  // "R3", "U0", a constant's literal or an immediate's value
  uint64_t count;
} moonscope_operand;

typedef struct moonscope_register {
  unsigned index;
  uint64_t get, set;
} moonscope_register;

typedef struct moonscope_function {
  const char *name, *source;
  unsigned line;
  uint64_t calls, instructions;
} moonscope_function;

MOONSCOPE_API uint64_t moonscope_usage_instructions(const moonscope_usage *usage);

// Each fills `row` and returns true, or returns false if `index` is past the last row. Rows start
// at 0 with the largest count; registers are in their own order. What never ran has no row.
MOONSCOPE_API bool moonscope_usage_insn(const moonscope_usage *usage, size_t index,
                                        moonscope_insn *row);
MOONSCOPE_API bool moonscope_usage_bigram(const moonscope_usage *usage, size_t index,
                                          moonscope_bigram *row);
MOONSCOPE_API bool moonscope_usage_operand(const moonscope_usage *usage, size_t index,
                                           moonscope_operand *row);
MOONSCOPE_API bool moonscope_usage_register(const moonscope_usage *usage, size_t index,
                                            moonscope_register *row);
MOONSCOPE_API bool moonscope_usage_function(const moonscope_usage *usage, size_t index,
                                            moonscope_function *row);

// The histograms as text, for the caller to free(). Returns NULL if memory ran out.
MOONSCOPE_API char *moonscope_usage_text(const moonscope_usage *usage);

// ---- Recordings

// Writes what the switches have counted so far, for `moonscope report`. Returns 0, or an errno
// value, and then any earlier file at `path` is intact.
MOONSCOPE_API int moonscope_save(lua_State *L, const char *path);

// Whether a `moonscope` command is measuring this process. Each state then saves its own
// recording when it is closed, or when the process exits.
MOONSCOPE_API bool moonscope_is_measured(void);

// A signal handler for a process that is measured. It saves every state's recording, and then
// lets the signal end the process. The library itself installs no handler.
MOONSCOPE_API void moonscope_die_by_signal(int signal);

#ifdef __cplusplus
}
#endif

#endif
