// What a callback can ask about its event.
#include <lauxlib.h>

#include "instrument/function_names.h"
#include "vm/bytecode.h"

#define SAME(name) \
  _Static_assert((int)MS_EVENT_##name == (int)MOONSCOPE_EVENT_##name, "one numbering of events")
SAME(LINE);
SAME(ERROR);
SAME(LOAD);
SAME(GC_END);

enum {
  CALLS = MS_EVENT_CALL | MS_EVENT_C_CALL,
  RETURNS = MS_EVENT_RETURN | MS_EVENT_C_RETURN,
  DISPATCHES = MS_EVENT_INSTRUCTION | MS_EVENT_BRANCH,
};

const char *moonscope_event_type_name(unsigned type) {
  static const char *const names[] = {"line",          "call",   "return",   "c_call",
                                      "c_return",      "error",  "catch",    "coroutine_begin",
                                      "coroutine_end", "resume", "yield",    "load",
                                      "instruction",   "branch", "gc_begin", "gc_end"};
  bool is_one = type & MOONSCOPE_ALL_EVENTS && (type & (type - 1)) == 0;
  return is_one ? names[__builtin_ctz(type)] : NULL;
}

moonscope_event *moonscope_current_event(lua_State *L) {
  return ms_vm_current_event(ms_vm_engine(L));
}

moonscope_event_type moonscope_event_type_of(const moonscope_event *event) {
  return (moonscope_event_type)event->type;
}

lua_State *moonscope_event_thread(const moonscope_event *event) {
  return event->thread;
}

int moonscope_event_line(const moonscope_event *event) {
  return ms_vm_event_line(event);
}

int moonscope_event_pc(const moonscope_event *event) {
  return event->type & DISPATCHES ? ms_vm_event_pc(event) : 0;
}

const char *moonscope_event_opcode(const moonscope_event *event) {
  if (!(event->type & DISPATCHES)) return NULL;
  ms_vm_instruction instruction;
  ms_vm_decode(ms_vm_event_proto(event), ms_vm_event_pc(event), &instruction);
  return ms_opcode_names[instruction.opcode];
}

int moonscope_event_taken(const moonscope_event *event) {
  return event->type == MS_EVENT_BRANCH ? event->jumps : -1;
}

const char *moonscope_event_reason(const moonscope_event *event) {
  static const char *const names[] = {[MS_REASON_RETURN] = "return",
                                      [MS_REASON_TAIL] = "tail",
                                      [MS_REASON_ERROR] = "error",
                                      [MS_REASON_CLOSE] = "close"};
  return event->type & (RETURNS | MS_EVENT_COROUTINE_END) ? names[event->reason] : NULL;
}

size_t moonscope_event_heap_bytes(const moonscope_event *event) {
  return ms_vm_heap_bytes(event->thread);
}

void moonscope_event_push_source(lua_State *L, const moonscope_event *event) {
  ms_vm_push_event_source(L, event);
}

void moonscope_event_push_function(lua_State *L, const moonscope_event *event) {
  ms_vm_push_event_function(L, event);
}

void moonscope_event_push_thread(lua_State *L, const moonscope_event *event) {
  ms_vm_push_event_thread(L, event);
}

void moonscope_event_push_name(lua_State *L, const moonscope_event *event) {
  char buffer[MS_NAME_BUFFER_SIZE];
  const ms_proto *proto = ms_vm_event_proto(event);
  bool has_c_frame = event->frame && ms_vm_event_c_function(event);
  lua_pushstring(L, proto         ? ms_lua_function_name(proto, buffer)
                    : has_c_frame ? ms_c_function_name(event->thread, event->frame)
                                  : NULL);
}

void moonscope_event_push_error(lua_State *L, const moonscope_event *event) {
  if (event->type & (MS_EVENT_ERROR | MS_EVENT_CATCH)) {
    ms_vm_push_event_error(L, event);
  } else {
    lua_pushnil(L);
  }
}

void moonscope_event_push_locals(lua_State *L, const moonscope_event *event) {
  lua_newtable(L);
  const char *name;
  for (int n = 1; (name = ms_vm_push_event_local(L, event, n)); n++) {
    if (*name == '(') { // A loop's hidden state.
      lua_pop(L, 1);
    } else {
      lua_setfield(L, -2, name);
    }
  }
}

void moonscope_event_push_traceback(lua_State *L, const moonscope_event *event) {
  luaL_traceback(L, event->thread, NULL, event->type & RETURNS ? ms_vm_event_level(event) : 0);
}

int moonscope_event_push_arguments(lua_State *L, const moonscope_event *event) {
  return event->type & CALLS ? ms_vm_push_event_arguments(L, event) : 0;
}

int moonscope_event_push_results(lua_State *L, const moonscope_event *event) {
  return event->type & RETURNS ? ms_vm_push_event_results(L, event) : 0;
}
