// Makes spans of calls, of the collector's pauses, and of the time that coroutines are suspended.
#include <stdio.h>
#include <string.h>

#include "instrument/facts.h"
#include "instrument/function_names.h"
#include "instrument/timeline/timeline.h"
#include "vm/c_names.h"

static uint32_t number_of(moonscope_timeline *tl, const char *name) {
  return ms_span_name_number(&tl->names, name, strlen(name), NULL);
}

static __attribute__((noinline)) uint32_t name_lua_function(moonscope_timeline *tl,
                                                            const ms_proto *proto) {
  char buffer[MS_NAME_BUFFER_SIZE], place[MS_MAX_TEXT];
  const ms_function *function = ms_vm_function_of(proto);
  const char *name = ms_lua_function_name(proto, buffer);
  int line = function->facts->line;
  snprintf(place, sizeof place, line > 0 ? "%s:%d" : "%s", function->source->name, line);
  return ms_span_name_number(&tl->names, name, strlen(name), place);
}

static uint32_t name_of_callee(moonscope_timeline *tl, const ms_event *event) {
  if (event->type == MS_EVENT_CALL) {
    const ms_proto *proto = ms_vm_event_proto(event);
    ms_facts *facts = ms_vm_function_of(proto)->facts;
    return facts->span_name ?: (facts->span_name = name_lua_function(tl, proto));
  }
  ms_c_function function = ms_vm_c_function_of(event->frame);
  __auto_type cached = &tl->c_names[(uintptr_t)function.code / 16 % MS_C_NAME_CACHE];
  if (cached->code == function.code && !function.closure) return cached->name;
  cached->code = function.code;
  return cached->name =
             number_of(tl, ms_c_function_name(event->thread, event->frame) ?: "(C function)");
}

static unsigned kind_of(const ms_open_span *span) {
  return ms_kind_in(MS_READ(span->what));
}

// The innermost span of a kind, looking past the program's own spans but no others.
static ms_open_span *find(const moonscope_timeline *tl, lua_State *L, Ms__EventKind kind) {
  for (uint32_t number = ms_vm_thread_fields(L)->span; number;) {
    ms_open_span *span = ms_open_span_at(tl, number);
    if (kind_of(span) == kind) return span;
    if (kind_of(span) != MS__EVENT_KIND__EVENT_SPAN &&
        kind_of(span) != MS__EVENT_KIND__EVENT_SUSPENDED)
      break;
    number = span->parent;
  }
  return NULL;
}

static void end_call(moonscope_timeline *tl, const ms_event *event) {
  lua_State *L = event->thread;
  ms_open_span *call = find(tl, L, MS__EVENT_KIND__EVENT_CALL);
  if (!call || call->position != ms_vm_frame_position(L, event->frame)) return;
  bool returns = event->reason == MS_REASON_RETURN || event->reason == MS_REASON_TAIL;
  if (returns && ms_open_span_at(tl, ms_vm_thread_fields(L)->span) != call) {
    ms_span_cut_out(tl, L, call); // It has opened a span for its caller to close.
  } else {
    ms_spans_end(tl, L, call);
  }
}

static void end_kind(moonscope_timeline *tl, lua_State *L, Ms__EventKind kind) {
  const ms_open_span *span = find(tl, L, kind);
  if (span) ms_spans_end(tl, L, span);
}

static bool on_event(lua_State *stage, moonscope_event *event, void *timeline) {
  (void)stage;
  moonscope_timeline *tl = timeline;
  lua_State *L = event->thread;
  if (event->type & (MS_EVENT_CALL | MS_EVENT_C_CALL)) {
    ms_span_open(tl, L, MS__EVENT_KIND__EVENT_CALL, name_of_callee(tl, event),
                 ms_vm_frame_position(L, event->frame));
  } else if (event->type & (MS_EVENT_RETURN | MS_EVENT_C_RETURN)) {
    end_call(tl, event);
  } else if (event->type == MS_EVENT_YIELD) {
    ms_span_open(tl, L, MS__EVENT_KIND__EVENT_SUSPENDED, number_of(tl, "(suspended)"), 1);
  } else if (event->type == MS_EVENT_GC_BEGIN) {
    ms_span_open(tl, L, MS__EVENT_KIND__EVENT_COLLECTOR, number_of(tl, "(garbage collector)"), 0);
  } else {
    end_kind(tl, L,
             event->type == MS_EVENT_RESUME ? MS__EVENT_KIND__EVENT_SUSPENDED
                                            : MS__EVENT_KIND__EVENT_COLLECTOR);
  }
  return false;
}

void moonscope_timeline_hide_call(moonscope_timeline *tl, lua_State *L) {
  uint32_t number = tl->call_tracepoint ? ms_vm_thread_fields(L)->span : 0;
  ms_open_span *call = number ? ms_open_span_at(tl, number) : NULL;
  if (!call || kind_of(call) != MS__EVENT_KIND__EVENT_CALL ||
      call->position != ms_vm_running_position(L))
    return;
  MS_PUBLISH(call->start, 0);
  ms_spans_end(tl, L, call);
}

const char *ms_timeline_follow_calls(moonscope_timeline *tl, lua_State *L, bool on) {
  enum {
    EVENTS = MS_EVENT_CALL | MS_EVENT_RETURN | MS_C_EVENTS | MS_EVENT_YIELD | MS_EVENT_RESUME |
             MS_EVENT_GC_BEGIN | MS_EVENT_GC_END,
  };
  if (on == (tl->call_tracepoint != NULL)) return NULL;
  if (!on) {
    moonscope_tracepoint_disable(tl->call_tracepoint);
    tl->call_tracepoint = NULL;
    return NULL;
  }
  moonscope_tracepoint *tp = moonscope_tracepoint_new(L, EVENTS, on_event, tl);
  const char *refusal = moonscope_tracepoint_enable(L, tp, NULL);
  if (!refusal) tl->call_tracepoint = tp;
  lua_pop(L, 1);
  return refusal;
}
