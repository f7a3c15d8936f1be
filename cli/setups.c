#include "cli/setups.h"

#include "recording/code.h"
#include "recording/file.h"

// A prelude is given with -e, and takes those two words out of `arg` again.
#define PRELUDE(code) "arg[-1], arg[-2], arg[-3] = arg[-3], nil, nil " code
#define TRACEPOINT(events) "local tp = require 'moonscope'.tracepoint(" events ", function() end) "

// A coroutine does not inherit a hook that was set from Lua.
#define LINE_HOOK                                                                       \
  "local sethook, getupvalue, select = debug.sethook, debug.getupvalue, select "        \
  "local create, wrap, hook = coroutine.create, coroutine.wrap, function() end "        \
  "function coroutine.create(...) "                                                     \
  "  local co = create(...) sethook(co, hook, 'l') return co end "                      \
  "function coroutine.wrap(...) "                                                       \
  "  local f = wrap(...) sethook(select(2, getupvalue(f, 1)), hook, 'l') return f end " \
  "sethook(hook, 'l')"

const ms_setup ms_setups[] = {
    {"untraced", "untraced", .events = MS_NO_EVENTS},
    {"count", "count", MS_INSTRUCTION_EVENTS, .kinds = MS_COUNTER_KINDS},
    {"cover", "cover", MS_LINE_EVENTS, .kinds = MS__KIND__KIND_COVERAGE},
    {"profile", "profile", MS_NO_EVENTS, .kinds = MS__KIND__KIND_PROFILE},
    {"trace", "trace", MS_CALL_EVENTS, .kinds = MS__KIND__KIND_TIMELINE},
    {"line_tracepoint", "line tracepoint", MS_LINE_EVENTS,
     .prelude = PRELUDE(TRACEPOINT("'line'") "tp:enable()")},
    {"call_tracepoint", "call tracepoint", MS_CALL_EVENTS,
     .prelude = PRELUDE(TRACEPOINT("'call', 'return'") "tp:enable()")},
    {"after_disable", "after disable", MS_NO_EVENTS,
     .prelude = PRELUDE(TRACEPOINT("'line', 'call', 'return'") "tp:enable() tp:disable()")},
    {"debug.sethook", "debug.sethook", MS_LINE_EVENTS, .prelude = PRELUDE(LINE_HOOK)},
};

const size_t ms_n_setups = sizeof ms_setups / sizeof *ms_setups;

static void add_events(const ms_code *code, uint64_t events[MS_EVENT_KINDS]) {
  for (size_t i = 0; i < code->n_edges; i++) {
    uint64_t count = ms_code_edge_count(code, i, MS__KIND__KIND_INSN);
    events[MS_INSTRUCTION_EVENTS] += count;
    if (code->edges[i].flags & MS__EDGE_FLAG__EDGE_LINE) events[MS_LINE_EVENTS] += count;
    if (code->edges[i].origin == 0) events[MS_CALL_EVENTS] += 2 * count;
  }
}

int ms_count_events(const Ms__Recording *recording, uint64_t events[MS_EVENT_KINDS]) {
  ms_arena arena = {0};
  int error = 0;
  for (size_t i = 0; !error && i < recording->n_sources; i++) {
    const Ms__Source *source = recording->sources[i];
    for (size_t j = 0; !error && j < source->n_functions; j++) {
      ms_arena_reset(&arena);
      ms_code code;
      error = ms_code_decode(&code, source->functions[j], recording->n_opcodes, &arena);
      if (!error) add_events(&code, events);
    }
  }
  ms_arena_free(&arena);
  return error;
}
