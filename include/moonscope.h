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

#include "lua.h"

#define MOONSCOPE_API __attribute__((visibility("default")))

// luaL_newstate with an allocator of your own.
MOONSCOPE_API lua_State *moonscope_new_state(lua_Alloc allocator, void *data);

// The `moonscope` module can see locals as `debug` can, so luaL_openlibs offers it only under a
// measuring command. Preload lets scripts `require` it, and may raise a memory error.
MOONSCOPE_API int luaopen_moonscope(lua_State *L);
MOONSCOPE_API void moonscope_preload(lua_State *L);

// For a snapshot that a Lua object owns: Lua skips a finalizer that it has no memory to call, and
// those of objects made during lua_close. Run calls `release` and frees the cleanup, and lua_close
// runs those that are left, after the last finalizer. Add returns NULL if memory ran out.
typedef struct moonscope_cleanup moonscope_cleanup;
MOONSCOPE_API moonscope_cleanup *moonscope_cleanup_add(lua_State *L, void (*release)(void *data),
                                                       void *data);
MOONSCOPE_API void moonscope_cleanup_run(moonscope_cleanup *cleanup);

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

// ---- Coverage

// A switch like the counters'. It reports every function that is loaded, whether it runs or not.
MOONSCOPE_API void moonscope_coverage_start(lua_State *L);
MOONSCOPE_API void moonscope_coverage_stop(lua_State *L);
MOONSCOPE_API void moonscope_coverage_clear(lua_State *L);
MOONSCOPE_API bool moonscope_coverage_running(lua_State *L);

// A snapshot, which is taken, fails and is owned as a moonscope_usage is.
typedef struct moonscope_coverage moonscope_coverage;
MOONSCOPE_API moonscope_coverage *moonscope_coverage_take(lua_State *L);
MOONSCOPE_API void moonscope_coverage_free(moonscope_coverage *coverage);

typedef struct moonscope_line_hits {
  unsigned line;
  uint64_t hits;
} moonscope_line_hits;

typedef struct moonscope_branch_hits {
  unsigned line;
  uint64_t when_true, when_false;
} moonscope_branch_hits;

typedef struct moonscope_function_hits {
  const char *name;
  unsigned line;
  uint64_t calls;
} moonscope_function_hits;

// The name of a source, counted from 0, or NULL past the last.
MOONSCOPE_API const char *moonscope_coverage_source(const moonscope_coverage *coverage,
                                                    size_t source);

// Each fills `row` and returns true, or returns false past the source's last row. Rows are in order
// of line, and cover all that could run.
MOONSCOPE_API bool moonscope_coverage_line(const moonscope_coverage *coverage, size_t source,
                                           size_t index, moonscope_line_hits *row);
MOONSCOPE_API bool moonscope_coverage_branch(const moonscope_coverage *coverage, size_t source,
                                             size_t index, moonscope_branch_hits *row);
MOONSCOPE_API bool moonscope_coverage_function(const moonscope_coverage *coverage, size_t source,
                                               size_t index, moonscope_function_hits *row);

// ---- Tracepoints

typedef enum moonscope_event_type {
  MOONSCOPE_EVENT_LINE = 1 << 0,
  MOONSCOPE_EVENT_CALL = 1 << 1,
  MOONSCOPE_EVENT_RETURN = 1 << 2,
  MOONSCOPE_EVENT_C_CALL = 1 << 3,
  MOONSCOPE_EVENT_C_RETURN = 1 << 4,
  MOONSCOPE_EVENT_ERROR = 1 << 5,
  MOONSCOPE_EVENT_CATCH = 1 << 6,
  MOONSCOPE_EVENT_COROUTINE_BEGIN = 1 << 7,
  MOONSCOPE_EVENT_COROUTINE_END = 1 << 8,
  MOONSCOPE_EVENT_RESUME = 1 << 9,
  MOONSCOPE_EVENT_YIELD = 1 << 10,
  MOONSCOPE_EVENT_LOAD = 1 << 11,
  MOONSCOPE_EVENT_INSTRUCTION = 1 << 12,
  MOONSCOPE_EVENT_BRANCH = 1 << 13,
  // Around each step of the collector, and each full collection. For C callbacks only.
  MOONSCOPE_EVENT_GC_BEGIN = 1 << 14,
  MOONSCOPE_EVENT_GC_END = 1 << 15,

  MOONSCOPE_DEFAULT_EVENTS = MOONSCOPE_EVENT_INSTRUCTION - 1,
  MOONSCOPE_LUA_EVENTS = MOONSCOPE_EVENT_GC_BEGIN - 1,
  MOONSCOPE_ALL_EVENTS = 2 * MOONSCOPE_EVENT_GC_END - 1,
} moonscope_event_type;

// "line", "c_call" and so on, or NULL unless `type` is exactly one event.
MOONSCOPE_API const char *moonscope_event_type_name(unsigned type);

typedef struct moonscope_event moonscope_event;

// `L` is a thread kept for callbacks, with an empty stack and LUA_MINSTACK free slots. Use it for
// all Lua work, lua_error included, and leave the traced thread's stack alone. In the collector's
// events it is NULL: no Lua function may be called then, and of Moonscope's only
// moonscope_event_type_of, _thread and _heap_bytes, and moonscope_tracepoint_disable.
// Return true to silence the tracepoint at this place until it is rearmed.
typedef bool (*moonscope_callback)(lua_State *L, moonscope_event *event, void *data);

// A tracepoint is a Lua userdata whose metatable has this name. It lives while it is reachable or
// moonscope_tracepoint_enable is in force.
typedef struct moonscope_tracepoint moonscope_tracepoint;
#define MOONSCOPE_TRACEPOINT_TYPE "moonscope.tracepoint"

// Pushes a disabled tracepoint for a sum of events. May raise a memory error.
MOONSCOPE_API moonscope_tracepoint *
moonscope_tracepoint_new(lua_State *L, unsigned events, moonscope_callback callback, void *data);

// The same with a callback in Lua. It pops a function and, above that, the one argument to call it
// with. The function silences itself by returning the value that moonscope_push_disable pushes.
MOONSCOPE_API moonscope_tracepoint *moonscope_tracepoint_new_lua(lua_State *L, unsigned events);
MOONSCOPE_API void moonscope_push_disable(lua_State *L);

// Narrows a tracepoint. Set `size` to sizeof(moonscope_filter), and leave unused fields zero.
typedef struct moonscope_filter {
  size_t size;
  int target;         // The stack index of a Lua function: it, and those nested in it.
  int line;           // One line of the target or source.
  lua_State *thread;  // One coroutine.
  const char *source; // A glob for a source's name.
} moonscope_filter;

// A tracepoint has a base setting and a list of open blocks. The newest block decides, or the base
// if there is none. Enable and disable set the base, and cancel every block. `filter` may be NULL.
// Where the result is a string, it is NULL for success, or else says why the call was refused and
// changed nothing.
MOONSCOPE_API const char *moonscope_tracepoint_enable(lua_State *L, moonscope_tracepoint *tp,
                                                      const moonscope_filter *filter);
MOONSCOPE_API void moonscope_tracepoint_disable(moonscope_tracepoint *tp);
MOONSCOPE_API bool moonscope_tracepoint_enabled(const moonscope_tracepoint *tp);
MOONSCOPE_API void moonscope_tracepoint_rearm(moonscope_tracepoint *tp);

// Each opens a block, which lasts until moonscope_tracepoint_end_block or until the running C
// function ends, in whatever way. Keep the tracepoint reachable meanwhile. End_block returns false
// if the innermost thing that the running function has begun is not a block.
MOONSCOPE_API const char *moonscope_tracepoint_begin_with(lua_State *L, moonscope_tracepoint *tp,
                                                          const moonscope_filter *filter);
MOONSCOPE_API const char *moonscope_tracepoint_begin_without(lua_State *L,
                                                             moonscope_tracepoint *tp);
MOONSCOPE_API bool moonscope_tracepoint_end_block(lua_State *L);

// Whether any instrument is on. If not, the state runs as stock Lua does.
MOONSCOPE_API bool moonscope_is_instrumented(lua_State *L);

// The event of the running callback, or NULL. An event is valid until its callback ends.
MOONSCOPE_API moonscope_event *moonscope_current_event(lua_State *L);

// Where a field does not apply, these return 0 or NULL, and `taken` -1.
MOONSCOPE_API moonscope_event_type moonscope_event_type_of(const moonscope_event *event);
MOONSCOPE_API lua_State *moonscope_event_thread(const moonscope_event *event);
MOONSCOPE_API int moonscope_event_line(const moonscope_event *event);
MOONSCOPE_API int moonscope_event_pc(const moonscope_event *event);
MOONSCOPE_API const char *moonscope_event_opcode(const moonscope_event *event);
MOONSCOPE_API int moonscope_event_taken(const moonscope_event *event);
MOONSCOPE_API const char *moonscope_event_reason(const moonscope_event *event);
MOONSCOPE_API size_t moonscope_event_heap_bytes(const moonscope_event *event);

// These push one value onto L, or nil where it does not apply. They may raise memory errors.
MOONSCOPE_API void moonscope_event_push_source(lua_State *L, const moonscope_event *event);
MOONSCOPE_API void moonscope_event_push_function(lua_State *L, const moonscope_event *event);
MOONSCOPE_API void moonscope_event_push_name(lua_State *L, const moonscope_event *event);
MOONSCOPE_API void moonscope_event_push_thread(lua_State *L, const moonscope_event *event);
MOONSCOPE_API void moonscope_event_push_error(lua_State *L, const moonscope_event *event);
MOONSCOPE_API void moonscope_event_push_locals(lua_State *L, const moonscope_event *event);
MOONSCOPE_API void moonscope_event_push_traceback(lua_State *L, const moonscope_event *event);

// These push any number of values, and return that number.
MOONSCOPE_API int moonscope_event_push_arguments(lua_State *L, const moonscope_event *event);
MOONSCOPE_API int moonscope_event_push_results(lua_State *L, const moonscope_event *event);

// Inside a callback, does what lua_call does, with events allowed to fire.
MOONSCOPE_API void moonscope_call_with_reentry(lua_State *L, int n_arguments, int n_results);

// Median seconds for one call, and the events that one traced call fires.
typedef struct moonscope_comparison {
  double untraced, traced, after;
  double ratio; // traced / untraced
  double events, ns_per_event;
} moonscope_comparison;

// Pops a function and its arguments, and calls it many times: without, with and after the
// tracepoint, in turn. The tracepoint keeps its setting and its filter, and is rearmed before each
// traced call. The function's errors pass through.
MOONSCOPE_API void moonscope_compare(lua_State *L, moonscope_tracepoint *tp, int n_arguments,
                                     moonscope_comparison *result);

// ---- Profiler

// There is one profiler for the process. It samples every Lua state on every OS thread, and any
// OS thread may call these functions at any time.
typedef enum moonscope_profile_mode {
  MOONSCOPE_PROFILE_CPU,
  MOONSCOPE_PROFILE_WALL,
  MOONSCOPE_PROFILE_ALLOC,
} moonscope_profile_mode;

enum {
  MOONSCOPE_DEFAULT_HZ = 250,
  MOONSCOPE_MAX_HZ = 10000,
  MOONSCOPE_DEFAULT_INTERVAL = 64 << 10,
  MOONSCOPE_MAX_INTERVAL = 1 << 30,
};

// Set `size` to sizeof(moonscope_profile_options). A field of zero has its default.
typedef struct moonscope_profile_options {
  size_t size;
  moonscope_profile_mode mode;
  unsigned hz;       // For cpu and wall.
  unsigned interval; // For alloc: the mean number of bytes between samples.
} moonscope_profile_options;

// Start returns NULL, or why it was refused. `options` may be NULL. Start and stop are idempotent
// and keep the samples, each mode's apart. Under `moonscope profile` they leave the profiler as
// the command has set it, and so does clear.
MOONSCOPE_API const char *moonscope_profiler_start(const moonscope_profile_options *options);
MOONSCOPE_API void moonscope_profiler_stop(void);
MOONSCOPE_API void moonscope_profiler_clear(void);
MOONSCOPE_API bool moonscope_profiler_running(void);

// Labels the samples and spans under the running C function, and of coroutines made there, until
// moonscope_label_end or until that function ends. Begin returns 0, ENOMEM, or E2BIG for a 33rd
// key. End returns false if the innermost thing that the function has begun is not a label.
MOONSCOPE_API int moonscope_label_begin(lua_State *L, const char *key, const char *value);
MOONSCOPE_API bool moonscope_label_end(lua_State *L);

// A snapshot of the mode last started, for the caller to free. NULL with errno set if it fails.
typedef struct moonscope_profile moonscope_profile;
MOONSCOPE_API moonscope_profile *moonscope_profile_take(void);
MOONSCOPE_API void moonscope_profile_free(moonscope_profile *profile);

typedef struct moonscope_weight {
  uint64_t samples;
  uint64_t amount;  // The nanoseconds or bytes that they stand for.
  uint64_t objects; // In alloc mode.
} moonscope_weight;

typedef struct moonscope_profile_total {
  moonscope_profile_mode mode;
  uint64_t duration; // Nanoseconds for which the profiler ran.
  moonscope_weight all;
  moonscope_weight dropped;  // The part that came past the limit on distinct stacks.
  moonscope_weight unplaced; // The part of threads that are still inside a C function.
} moonscope_profile_total;

typedef struct moonscope_frame {
  const char *name;
  const char *source; // NULL unless it is a Lua function.
  unsigned line;
} moonscope_frame;

typedef struct moonscope_profile_row {
  moonscope_frame function;
  moonscope_weight self, total;
} moonscope_profile_row;

typedef struct moonscope_stack {
  moonscope_weight weight;
  uint32_t next_frame, labels; // For the two functions below.
} moonscope_stack;

MOONSCOPE_API void moonscope_profile_totals(const moonscope_profile *profile,
                                            moonscope_profile_total *row);

// Each fills its last arguments and returns true, or returns false past the end. Functions have
// the most self first, and a stack's frames start from its leaf.
MOONSCOPE_API bool moonscope_profile_function(const moonscope_profile *profile, size_t index,
                                              moonscope_profile_row *row);
MOONSCOPE_API bool moonscope_profile_stack(const moonscope_profile *profile, size_t index,
                                           moonscope_stack *row);
MOONSCOPE_API bool moonscope_profile_next_frame(const moonscope_profile *profile,
                                                moonscope_stack *stack, moonscope_frame *frame);
MOONSCOPE_API bool moonscope_profile_label(const moonscope_profile *profile,
                                           const moonscope_stack *stack, size_t index,
                                           const char **key, const char **value);

// In bytes. The last three are the whole process's, and are set only if `has_jemalloc` is.
typedef struct moonscope_memory {
  size_t heap;
  bool has_jemalloc;
  size_t allocated, resident, retained;
} moonscope_memory;

MOONSCOPE_API void moonscope_memory_of(lua_State *L, moonscope_memory *memory);

// ---- Timeline

// A state's timeline, which lasts until lua_close. NULL if memory ran out. In the functions below,
// `L` is the thread of that state on whose track the event belongs.
typedef struct moonscope_timeline moonscope_timeline;
MOONSCOPE_API moonscope_timeline *moonscope_timeline_of(lua_State *L);

enum {
  MOONSCOPE_MIN_CAPACITY = 1 << 8,
  MOONSCOPE_DEFAULT_CAPACITY = 1 << 18,
  MOONSCOPE_MAX_CAPACITY = 1 << 24,
};

// Set `size` to sizeof(moonscope_timeline_options). Durations are in nanoseconds.
typedef struct moonscope_timeline_options {
  size_t size;
  uint32_t capacity; // In events of 32 bytes, rounded up to a power of two. 0 leaves it as it is.
  bool calls; // Also make spans of calls, collections, and the time that coroutines are suspended.
  uint64_t min_duration; // Leave out each span that is shorter.
  // With one of these, keep only outermost spans that are slower, with all that they contain.
  uint64_t keep_over;
  double keep_percentile;
} moonscope_timeline_options;

// These read "5ms" and the like, and for `keep` also "all" and "p99". They return false otherwise.
MOONSCOPE_API bool moonscope_parse_duration(const char *text, uint64_t *nanoseconds);
MOONSCOPE_API bool moonscope_parse_keep(const char *text, moonscope_timeline_options *options);

// Start returns NULL, or why it was refused; with `calls` it may raise a memory error. NULL options
// are the last ones. Start and stop are idempotent and keep the events. A stop, or a change of
// options, leaves open spans unfinished. Under `moonscope trace` these leave the timeline as the
// command has set it, and so does clear.
MOONSCOPE_API const char *moonscope_timeline_start(moonscope_timeline *tl, lua_State *L,
                                                   const moonscope_timeline_options *options);
MOONSCOPE_API void moonscope_timeline_stop(moonscope_timeline *tl);
MOONSCOPE_API void moonscope_timeline_clear(moonscope_timeline *tl);
MOONSCOPE_API bool moonscope_timeline_running(const moonscope_timeline *tl);

// Whether events are being recorded, for whoever asked.
static inline bool moonscope_timeline_is_recording(const moonscope_timeline *tl) {
  return *(const bool *)(const void *)tl;
}

// Look a name up once, and use it for as long as the timeline lasts. Any bytes will do, of which
// the first 1,024 count. Past 65,535 names, each new one is "(other names)".
typedef uint32_t moonscope_name;
MOONSCOPE_API moonscope_name moonscope_timeline_name(moonscope_timeline *tl, const char *text,
                                                     size_t size);

// An open span of one thread, or 0 for none. Each depth of nesting has 16 numbers, which spans take
// in turn. One that is not open in `L` is ignored. Use begin and end, which call these two if need
// be.
typedef uint32_t moonscope_span;
MOONSCOPE_API moonscope_span moonscope_span_open(moonscope_timeline *tl, lua_State *L,
                                                 moonscope_name name);
MOONSCOPE_API void moonscope_span_close(moonscope_timeline *tl, lua_State *L, moonscope_span span);

// The span lasts until it is ended, or until the running C function ends in whatever way.
static inline moonscope_span moonscope_span_begin(moonscope_timeline *tl, lua_State *L,
                                                  moonscope_name name) {
  return moonscope_timeline_is_recording(tl) ? moonscope_span_open(tl, L, name) : 0;
}

// This one outlasts the running C function, for its caller to end, unless the protected call that
// it began in fails first.
MOONSCOPE_API moonscope_span moonscope_span_begin_for_caller(moonscope_timeline *tl, lua_State *L,
                                                             moonscope_name name);

// Also ends any that are still open within it.
static inline void moonscope_span_end(moonscope_timeline *tl, lua_State *L, moonscope_span span) {
  if (span) moonscope_span_close(tl, L, span);
}

// Leaves the running C function's own call out of a timeline that records calls. Use the second,
// which calls the first if need be.
MOONSCOPE_API void moonscope_timeline_drop_call(moonscope_timeline *tl, lua_State *L);
static inline void moonscope_timeline_hide_call(moonscope_timeline *tl, lua_State *L) {
  if (((const bool *)(const void *)tl)[1]) moonscope_timeline_drop_call(tl, L);
}

typedef enum moonscope_value_type {
  MOONSCOPE_INTEGER,
  MOONSCOPE_NUMBER,
  MOONSCOPE_BOOLEAN,
  MOONSCOPE_TEXT,
} moonscope_value_type;

typedef struct moonscope_value {
  moonscope_value_type type;
  __extension__ union { // C99 has no unnamed members.
    int64_t integer;
    double number;
    bool boolean;
    const char *text; // Any bytes, of which the first 1,024 are kept.
  };
  size_t size; // Of a text.
} moonscope_value;

MOONSCOPE_API void moonscope_span_tag(moonscope_timeline *tl, lua_State *L, moonscope_span span,
                                      moonscope_name key, const moonscope_value *value);
MOONSCOPE_API void moonscope_mark(moonscope_timeline *tl, lua_State *L, moonscope_name name);

// A link joins the span where it goes out to each one where it comes in, in any coroutine, state
// or process. Link_in returns false for a number that link_out cannot have given.
typedef uint64_t moonscope_link;
MOONSCOPE_API moonscope_link moonscope_link_out(moonscope_timeline *tl, lua_State *L);
MOONSCOPE_API bool moonscope_link_in(moonscope_timeline *tl, lua_State *L, moonscope_link link);

// A snapshot, for the caller to free, or NULL with errno set. Any OS thread may take one until
// lua_close is called. Recording never waits for it; start and clear do.
typedef struct moonscope_trace moonscope_trace;
MOONSCOPE_API moonscope_trace *moonscope_timeline_take(moonscope_timeline *tl);
MOONSCOPE_API void moonscope_trace_free(moonscope_trace *trace);

// Times in these rows are nanoseconds of CLOCK_MONOTONIC. Names are texts, followed by a NUL.
typedef struct moonscope_span_row {
  moonscope_value name;
  const char *place; // Where a Lua function is defined, or NULL.
  const char *kind;  // "span", "call", "gc" or "suspended"
  uint32_t track;    // One for each coroutine. The main thread's is 1.
  uint32_t depth;    // 0 if it has no parent.
  uint64_t start, duration;
  bool is_unfinished;
} moonscope_span_row;

typedef struct moonscope_point_row {
  const char *kind; // "mark", "link_out" or "link_in"
  moonscope_value name;
  moonscope_link link; // 0 for a mark.
  uint32_t track;
  uint64_t time;
} moonscope_point_row;

// Of every finished span with one name, kept or not.
typedef struct moonscope_latency_row {
  moonscope_value name;
  const char *place;
  uint64_t count, total, longest;
} moonscope_latency_row;

// Each fills its last arguments and returns true, or returns false past the end. Spans are in order
// of track, and then each comes before those within it.
MOONSCOPE_API bool moonscope_trace_span(const moonscope_trace *trace, size_t index,
                                        moonscope_span_row *row);
MOONSCOPE_API bool moonscope_trace_tag(const moonscope_trace *trace, size_t span, size_t index,
                                       moonscope_value *key, moonscope_value *value);
MOONSCOPE_API bool moonscope_trace_point(const moonscope_trace *trace, size_t index,
                                         moonscope_point_row *row);
MOONSCOPE_API bool moonscope_trace_latency(const moonscope_trace *trace, size_t index,
                                           moonscope_latency_row *row);

// A percentile, from 0 to 100, of a latency row, to within 1%.
MOONSCOPE_API uint64_t moonscope_trace_percentile(const moonscope_trace *trace, size_t index,
                                                  double percent);

// How many events the ring had no room for.
MOONSCOPE_API uint64_t moonscope_trace_dropped(const moonscope_trace *trace);

// ---- USDT probes

// Fires the `user` probe, and tells whether a tracer is attached to it.
MOONSCOPE_API void moonscope_probe(const char *name, const char *text, int64_t number);
MOONSCOPE_API bool moonscope_probe_enabled(void);

// ---- Recordings

// Writes what the instruments have gathered so far, for `moonscope report`. Returns 0, or an errno
// value, and then any earlier file at `path` is intact.
MOONSCOPE_API int moonscope_save(lua_State *L, const char *path);

// Whether a `moonscope` command is measuring this process. Each state then saves its own
// recording when it is closed, or when the process exits.
MOONSCOPE_API bool moonscope_is_measured(void);

// Whether that command was given --repeatable, which fixes Lua's random seeds.
MOONSCOPE_API bool moonscope_is_repeatable(void);

// A signal handler for a process that is measured. It saves every state's recording, and then
// lets the signal end the process. The library does not install it.
MOONSCOPE_API void moonscope_die_by_signal(int signal);

#ifdef __cplusplus
}
#endif

#endif
