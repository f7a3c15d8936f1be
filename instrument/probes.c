#include "instrument/probes.h"

#define _SDT_HAS_SEMAPHORES 1
#include <sys/sdt.h>

#include "instrument/function_names.h"
#include "vm/bytecode.h"
#include "vm/sampling.h"

// The probes share four semaphores, so that one comparison notices any tracer. Those that fire
// most often have their own, and tracing the rest does not pay for them.
#define CALL_GROUP 0
#define LINE_GROUP 1
#define RARE_GROUP 2
#define COLLECTOR_GROUP 3

#define IN_PROBES_SECTION __attribute__((section(".probes"), used))
volatile ms_semaphores ms_probe_semaphores IN_PROBES_SECTION;
volatile uint16_t moonscope_user_semaphore IN_PROBES_SECTION;

#define TEXT_OF(word) #word
#define SEMAPHORE(probe, group)                                                                 \
  extern volatile uint16_t moonscope_##probe##_semaphore __attribute__((visibility("hidden"))); \
  __asm__(".set moonscope_" #probe "_semaphore, ms_probe_semaphores + 2 * " TEXT_OF(group))
SEMAPHORE(function__entry, CALL_GROUP);
SEMAPHORE(function__return, CALL_GROUP);
SEMAPHORE(line, LINE_GROUP);
SEMAPHORE(error, RARE_GROUP);
SEMAPHORE(resume, RARE_GROUP);
SEMAPHORE(yield, RARE_GROUP);
SEMAPHORE(load, RARE_GROUP);
SEMAPHORE(gc__start, COLLECTOR_GROUP);
SEMAPHORE(gc__done, COLLECTOR_GROUP);

static const char *source_of(const ms_proto *proto) {
  const ms_function *function = ms_vm_function_of(proto);
  return function ? function->source->name : "?";
}

static void fire_for_call(const ms_event *event) {
  char buffer[MS_NAME_BUFFER_SIZE];
  const ms_proto *proto = ms_vm_event_proto(event);
  const char *source = source_of(proto), *name = ms_lua_function_name(proto, buffer);
  int line = ms_vm_outline_of(proto).line;
  if (event->type == MS_EVENT_CALL) {
    STAP_PROBE3(moonscope, function__entry, source, name, line);
  } else {
    STAP_PROBE3(moonscope, function__return, source, name, line);
  }
}

// Converting any other value could run the program's own code.
static void fire_for_error(lua_State *L, const ms_event *event) {
  moonscope_event_push_error(L, event);
  const char *message =
      lua_isstring(L, -1) ? lua_tostring(L, -1) : lua_typename(L, lua_type(L, -1));
  STAP_PROBE1(moonscope, error, message);
}

static bool fire(lua_State *L, moonscope_event *event, void *unused) {
  (void)unused;
  switch (event->type) {
  case MS_EVENT_CALL:
  case MS_EVENT_RETURN: fire_for_call(event); break;
  case MS_EVENT_ERROR: fire_for_error(L, event); break;
  case MS_EVENT_COROUTINE_BEGIN:
  case MS_EVENT_RESUME: STAP_PROBE1(moonscope, resume, event->thread); break;
  case MS_EVENT_YIELD: STAP_PROBE1(moonscope, yield, event->thread); break;
  case MS_EVENT_LOAD: STAP_PROBE1(moonscope, load, source_of(ms_vm_event_proto(event))); break;
  case MS_EVENT_GC_BEGIN: STAP_PROBE1(moonscope, gc__start, ms_vm_heap_bytes(event->thread)); break;
  case MS_EVENT_GC_END: STAP_PROBE1(moonscope, gc__done, ms_vm_heap_bytes(event->thread)); break;
  default:
    STAP_PROBE2(moonscope, line, source_of(ms_vm_event_proto(event)), ms_vm_event_line(event));
  }
  return false;
}

static int switch_tracepoints(lua_State *L) {
  static const unsigned events[MS_PROBE_GROUPS] = {
      [CALL_GROUP] = MS_EVENT_CALL | MS_EVENT_RETURN,
      [LINE_GROUP] = MS_EVENT_LINE,
      [RARE_GROUP] = MS_EVENT_ERROR | MS_EVENT_COROUTINE_BEGIN | MS_EVENT_RESUME | MS_EVENT_YIELD |
                     MS_EVENT_LOAD,
      [COLLECTOR_GROUP] = MS_EVENT_GC_BEGIN | MS_EVENT_GC_END,
  };
  ms_probes *probes = &ms_state_of(L)->probes;
  ms_semaphores semaphores = {.all = probes->semaphores};
  for (int group = 0; group < MS_PROBE_GROUPS; group++) {
    moonscope_tracepoint **tp = &probes->tracepoints[group];
    if (*tp && semaphores.each[group] == 0) {
      moonscope_tracepoint_disable(*tp);
      *tp = NULL;
    } else if (!*tp && semaphores.each[group] > 0) {
      moonscope_tracepoint *made = moonscope_tracepoint_new(L, events[group], fire, NULL);
      if (!moonscope_tracepoint_enable(L, made, NULL)) *tp = made;
    }
  }
  return 0;
}

void ms_probes_follow_tracers(lua_State *L) {
  ms_state *state = ms_state_of(L);
  uint64_t semaphores = ms_probe_semaphores.all;
  if (semaphores == state->probes.semaphores) return;
  state->probes.semaphores = semaphores;
  ms_vm_call_unseen(L, switch_tracepoints);
}

bool moonscope_probe_enabled(void) {
  return moonscope_user_semaphore > 0;
}

void moonscope_probe(const char *name, const char *text, int64_t number) {
  STAP_PROBE3(moonscope, user, name, text, number);
}
