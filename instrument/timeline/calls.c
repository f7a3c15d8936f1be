// Makes spans of calls, of the collector's pauses, and of the time that coroutines are suspended.
#include <stdio.h>
#include <string.h>

#include "instrument/facts.h"
#include "instrument/function_names.h"
#include "instrument/timeline/spans.h"
#include "vm/c_names.h"

static uint32_t number_of(moonscope_timeline *tl, const char *name) {
  return ms_span_name_number(&tl->names, name, strlen(name));
}

static __attribute__((noinline)) uint32_t name_lua_function(moonscope_timeline *tl,
                                                            const ms_proto *proto) {
  char buffer[MS_NAME_BUFFER_SIZE], place[MS_MAX_TEXT];
  const ms_function *function = ms_vm_function_of(proto);
  const char *name = ms_lua_function_name(proto, buffer);
  int line = function->facts->line;
  snprintf(place, sizeof place, line > 0 ? "%s:%d" : "%s", function->source->name, line);
  return ms_function_name_number(&tl->names, name, place);
}

static uint32_t name_of_lua_callee(moonscope_timeline *tl, const ms_event *event) {
  const ms_proto *proto = ms_vm_event_proto(event);
  ms_function *function = ms_vm_function_of(proto);
  return function->span_name ?: (function->span_name = name_lua_function(tl, proto));
}

static uint32_t name_of_c_callee(moonscope_timeline *tl, const ms_event *event) {
  ms_c_function function = ms_vm_c_function_of(event->frame);
  __auto_type cached = &tl->c_names[(uintptr_t)function.code / 16 % MS_C_NAME_CACHE];
  if (cached->code == function.code && !function.closure) return cached->name;
  uint32_t name = number_of(tl, ms_c_function_name(event->thread, event->frame) ?: "(C function)");
  if (function.closure) return name;
  cached->code = function.code;
  return cached->name = name;
}

// The innermost span of a kind at this position or above, looking past the program's own spans and
// suspensions but no others.
MS_HOT ms_open_span *find(const moonscope_timeline *tl, const ms_thread_fields *thread,
                          Ms__EventKind kind, ptrdiff_t position) {
  for (uint32_t number = thread->span; number;) {
    ms_open_span *span = ms_open_span_at(tl, number);
    if (span->position < position) break;
    if (ms_kind_of(span) == kind) return span;
    if (ms_kind_of(span) != MS__EVENT_KIND__EVENT_SPAN &&
        ms_kind_of(span) != MS__EVENT_KIND__EVENT_SUSPENDED)
      break;
    number = span->parent;
  }
  return NULL;
}

static __attribute__((noinline)) void begin_call(moonscope_timeline *tl, const ms_event *event) {
  uint32_t name =
      event->type == MS_EVENT_CALL ? name_of_lua_callee(tl, event) : name_of_c_callee(tl, event);
  ms_span_open(tl, event->thread, MS__EVENT_KIND__EVENT_CALL, name,
               ms_vm_frame_position(event->thread, event->frame));
}

// A call that is unwound ends in ms_observe_spans_closed, after the variables within it.
static __attribute__((noinline)) void end_call(moonscope_timeline *tl, const ms_event *event) {
  if (event->reason != MS_REASON_RETURN && event->reason != MS_REASON_TAIL) return;
  ms_thread_fields *thread = ms_fields_of(event->thread);
  ms_open_span *call = find(tl, thread, MS__EVENT_KIND__EVENT_CALL,
                            ms_vm_frame_position(event->thread, event->frame));
  if (!call) return;
  if (MS_RARELY(ms_open_span_at(tl, thread->span) != call)) {
    ms_span_cut_out(tl, thread, call); // It has opened a span for its caller to close.
  } else {
    ms_span_end(tl, thread, call);
  }
}

static __attribute__((noinline)) void follow_pause(moonscope_timeline *tl, const ms_event *event) {
  bool is_collector = event->type & (MS_EVENT_GC_BEGIN | MS_EVENT_GC_END);
  Ms__EventKind kind =
      is_collector ? MS__EVENT_KIND__EVENT_COLLECTOR : MS__EVENT_KIND__EVENT_SUSPENDED;
  if (event->type & (MS_EVENT_GC_BEGIN | MS_EVENT_YIELD)) {
    ms_span_open(tl, event->thread, kind, is_collector ? tl->collector_name : tl->suspended_name,
                 is_collector ? 0 : MS_ANY_FRAME);
    return;
  }
  ms_thread_fields *thread = ms_fields_of(event->thread);
  const ms_open_span *span = find(tl, thread, kind, 0);
  if (span) ms_spans_end(tl, thread, span);
}

// An interpreter sets itself up, and runs everything, in C functions that have no names.
static inline bool is_hosts_own(const ms_event *event) {
  lua_State *L = event->thread;
  return event->type == MS_EVENT_C_CALL && ms_vm_has_only_c_frames(L) &&
         !ms_c_function_name(L, event->frame);
}

static bool on_event(lua_State *stage, moonscope_event *event, void *tl) {
  (void)stage;
  if (event->type & (MS_EVENT_CALL | MS_EVENT_C_CALL)) {
    if (!is_hosts_own(event)) begin_call(tl, event);
  } else if (event->type & (MS_EVENT_RETURN | MS_EVENT_C_RETURN)) {
    end_call(tl, event);
  } else {
    follow_pause(tl, event);
  }
  return false;
}

void moonscope_timeline_drop_call(moonscope_timeline *tl, lua_State *L) {
  ms_thread_fields *thread = ms_fields_of(L);
  ms_open_span *call = ms_open_span_at(tl, thread->span);
  if (ms_kind_of(call) == MS__EVENT_KIND__EVENT_CALL && call->position == ms_vm_running_position(L))
    ms_span_release(tl, call, &thread->span);
}

const char *ms_new_call_follower(moonscope_timeline *tl, lua_State *L,
                                 moonscope_tracepoint **follower) {
  enum {
    EVENTS = MS_EVENT_CALL | MS_EVENT_RETURN | MS_C_EVENTS | MS_EVENT_YIELD | MS_EVENT_RESUME |
             MS_EVENT_GC_BEGIN | MS_EVENT_GC_END,
  };
  tl->collector_name = number_of(tl, "(garbage collector)");
  tl->suspended_name = number_of(tl, "(suspended)");
  *follower = moonscope_tracepoint_new(L, EVENTS, on_event, tl);
  (*follower)->callback.kind = MS_CALLBACK_DIRECT;
  const char *refusal = moonscope_tracepoint_enable(L, *follower, NULL);
  lua_pop(L, 1);
  return refusal;
}

void ms_set_call_follower(moonscope_timeline *tl, moonscope_tracepoint *follower) {
  if (tl->follows_calls) moonscope_tracepoint_disable(tl->call_tracepoint);
  tl->call_tracepoint = follower;
  tl->follows_calls = follower != NULL;
}
