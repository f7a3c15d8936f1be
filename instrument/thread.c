#include "instrument/thread.h"

#include <stdlib.h>

#include "instrument/labels.h"
#include "vm/observer.h"

ms_thread *ms_thread_of(lua_State *L) {
  ms_thread **record = &ms_fields_of(L)->record;
  ms_state *state = ms_state_of(L);
  if (!*record && (*record = malloc(sizeof **record)))
    **record = (ms_thread){.state = state, .id = ++state->n_threads_made};
  return *record;
}

bool ms_scope_open(lua_State *L, ms_scope *scope, const ms_scope_type *type) {
  ms_thread *thread = ms_thread_of(L);
  if (!thread) return false;
  *scope = (ms_scope){thread->head.innermost_scope, type, ms_vm_hold_frame(L)};
  thread->head.innermost_scope = scope;
  return true;
}

ms_scope *ms_scope_take(lua_State *L, const ms_scope_type *type) {
  ms_thread *thread = ms_fields_of(L)->record;
  ms_scope *scope = thread ? thread->head.innermost_scope : NULL;
  if (!scope || scope->type != type || scope->position != ms_vm_hold_frame(L)) return NULL;
  thread->head.innermost_scope = scope->outer;
  return scope;
}

void ms_observe_closed(ms_thread *thread, ptrdiff_t position) {
  for (ms_scope *scope; (scope = thread->head.innermost_scope) && scope->position >= position;) {
    thread->head.innermost_scope = scope->outer;
    scope->type->destroy(thread->state, scope);
  }
}

void ms_observe_free_thread(ms_thread *thread) {
  ms_observe_closed(thread, 0);
  ms_label_release(thread->labels);
  free(thread->head.open_calls.items);
  free(thread);
}

static void set_running(ms_thread *thread, bool running) {
  for (ms_scope *scope = thread->head.innermost_scope; scope; scope = scope->outer)
    if (scope->type->set_running) scope->type->set_running(thread->state, scope, running);
}

void ms_observe_enter_coroutine(ms_thread *thread) {
  set_running(thread, true);
}

void ms_observe_leave_coroutine(ms_thread *thread) {
  set_running(thread, false);
}
