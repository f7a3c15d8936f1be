// Whether a tracepoint is enabled is never stored and put back: it is worked out afresh from the
// base setting and the open blocks after each change. So no order of changes can leave it stuck.
#include "instrument/tracepoint.h"

#include <lauxlib.h>
#include <stdlib.h>

#include "instrument/filter.h"
#include "instrument/silence.h"
#include "instrument/thread.h"

typedef struct ms_block {
  ms_scope scope;
  struct ms_block *prev, *next;
  moonscope_tracepoint *tp; // NULL once it is cancelled.
  const ms_thread *thread;
  bool enables;
  ms_filter *filter;
} ms_block;

static unsigned needs_of(unsigned events) {
  unsigned coroutine_events =
      MS_EVENT_COROUTINE_BEGIN | MS_EVENT_COROUTINE_END | MS_EVENT_RESUME | MS_EVENT_YIELD;
  return (events & MS_FUNCTION_EVENTS ? MS_WATCH_EDGES : 0) |
         (events & MS_C_EVENTS ? MS_WATCH_C_CALLS : 0) |
         (events & (MS_EVENT_ERROR | MS_EVENT_CATCH) ? MS_WATCH_ERRORS : 0) |
         (events & coroutine_events ? MS_WATCH_COROUTINES : 0) |
         (events & MS_EVENT_LOAD ? MS_WATCH_LOADS : 0) |
         (events & (MS_EVENT_GC_BEGIN | MS_EVENT_GC_END) ? MS_WATCH_COLLECTOR : 0);
}

static bool is_in_every_thread(const moonscope_tracepoint *tp) {
  return !tp->filter || !tp->filter->thread_id;
}

static moonscope_tracepoint *find_sole(const ms_tracing *tracing) {
  moonscope_tracepoint *sole = NULL;
  for (size_t index = 0; index < tracing->n_members; index++) {
    moonscope_tracepoint *tp = tracing->members[index];
    if (!(tp->live_events & MS_FUNCTION_EVENTS)) continue;
    if (sole || tp->silences || !is_in_every_thread(tp)) return NULL;
    sole = tp;
  }
  return sole;
}

static void publish(ms_state *state) {
  ms_tracing *tracing = &state->tracing;
  tracing->version++;
  tracing->watched = tracing->everywhere = 0;
  for (size_t index = 0; index < tracing->n_members; index++) {
    const moonscope_tracepoint *tp = tracing->members[index];
    tracing->watched |= needs_of(tp->live_events);
    if (is_in_every_thread(tp)) tracing->everywhere |= needs_of(tp->live_events);
  }
  moonscope_tracepoint *sole = tracing->sole = find_sole(tracing);
  ms_vm_set_sole(state->engine, sole ? &sole->callback : NULL,
                 sole && tracing->n_members == 1 && !sole->filter);
  ms_forget_ignored(&state->engine->ignored);
  ms_state_changed(state);
}

static void unlist(ms_tracing *tracing, moonscope_tracepoint *tp) {
  size_t kept = 0;
  for (size_t index = 0; index < tracing->n_members; index++)
    if (tracing->members[index] != tp) tracing->members[kept++] = tracing->members[index];
  tracing->n_members = kept;
  tp->listed = false;
}

// `asked` says that the change is a call to enable, and not the end of a block.
static void derive(moonscope_tracepoint *tp, bool asked) {
  ms_tracing *tracing = &tp->state->tracing;
  bool enabled = tp->blocks ? tp->blocks->enables : tp->base_enabled;
  bool in_use = tp->blocks || tp->base_enabled;
  if (tp->listed && (!in_use || (asked && enabled && !tp->enabled))) unlist(tracing, tp);
  if (in_use && !tp->listed) {
    tracing->members[tracing->n_members++] = tp;
    tp->order = ++tracing->clock;
    tp->listed = true;
  }
  tp->enabled = enabled;
  tp->filter = tp->blocks ? tp->blocks->filter : tp->base_filter;
  tp->live_events = !enabled ? 0 : tp->filter ? tp->filter->events : tp->callback.events;
  publish(tp->state);
}

// Does all that can fail, so that the change itself cannot.
static const char *prepare(lua_State *L, moonscope_tracepoint *tp, const moonscope_filter *options,
                           ms_filter **filter) {
  ms_tracing *tracing = &tp->state->tracing;
  *filter = NULL;
  ms_vm_renew_finalizer(L, &tp->callback.owner); // In case a finalizer has brought it back.
  if (tracing->n_members == tracing->capacity) {
    size_t capacity = 2 * tracing->capacity + 4;
    void *members = realloc(tracing->members, capacity * sizeof(moonscope_tracepoint *));
    if (!members) return MS_NO_MEMORY;
    tracing->members = members;
    tracing->capacity = capacity;
  }
  return options ? ms_filter_new(L, options, tp->callback.events, filter) : NULL;
}

static void set_base(moonscope_tracepoint *tp, bool enabled, ms_filter *filter) {
  ms_engine *engine = tp->state->engine;
  ms_block *block;
  DL_FOREACH (tp->blocks, block) block->tp = NULL;
  tp->blocks = NULL;
  if (enabled && !tp->base_enabled) DL_APPEND(engine->anchors, &tp->callback.owner);
  if (!enabled && tp->base_enabled) DL_DELETE(engine->anchors, &tp->callback.owner);
  ms_filter_release(engine, tp->base_filter);
  tp->base_enabled = enabled;
  tp->base_filter = filter;
  derive(tp, true);
}

const char *moonscope_tracepoint_enable(lua_State *L, moonscope_tracepoint *tp,
                                        const moonscope_filter *filter) {
  ms_filter *made;
  const char *refusal = prepare(L, tp, filter, &made);
  if (!refusal) set_base(tp, true, made);
  return refusal;
}

void moonscope_tracepoint_disable(moonscope_tracepoint *tp) {
  if (tp->listed) set_base(tp, false, NULL);
}

bool moonscope_tracepoint_enabled(const moonscope_tracepoint *tp) {
  return tp->enabled;
}

void moonscope_tracepoint_rearm(moonscope_tracepoint *tp) {
  if (!tp->silences) return;
  ms_silences_lift(&tp->state->tracing, tp);
  publish(tp->state);
}

void ms_tracepoint_silence(moonscope_tracepoint *tp, const ms_event *event) {
  ms_silence(&tp->state->tracing, tp, event);
  if (tp == tp->state->tracing.sole) publish(tp->state);
}

bool ms_tracepoint_enabled_below(const moonscope_tracepoint *tp, const ms_thread *thread,
                                 ptrdiff_t position) {
  const ms_block *block;
  DL_FOREACH (tp->blocks, block) {
    if (block->thread != thread || block->scope.position < position) return block->enables;
  }
  return tp->base_enabled;
}

static void destroy_block(ms_state *state, ms_scope *scope) {
  ms_block *block = (ms_block *)scope;
  if (block->tp) {
    DL_DELETE(block->tp->blocks, block);
    derive(block->tp, false);
  }
  ms_filter_release(state->engine, block->filter);
  free(block);
}

static const ms_scope_type block_type = {.destroy = destroy_block};

// Takes over `filter`.
static const char *open_block(lua_State *L, moonscope_tracepoint *tp, bool enables,
                              ms_filter *filter) {
  ms_block *block = malloc(sizeof *block);
  if (!block || !ms_scope_open(L, &block->scope, &block_type)) {
    ms_filter_release(tp->state->engine, filter);
    free(block);
    return MS_NO_MEMORY;
  }
  block->tp = tp;
  block->thread = ms_thread_of(L);
  block->enables = enables;
  block->filter = filter;
  DL_PREPEND(tp->blocks, block);
  derive(tp, true);
  return NULL;
}

const char *moonscope_tracepoint_begin_with(lua_State *L, moonscope_tracepoint *tp,
                                            const moonscope_filter *filter) {
  ms_filter *made;
  const char *refusal = prepare(L, tp, filter, &made);
  return refusal ? refusal : open_block(L, tp, true, made);
}

const char *ms_tracepoint_begin_with_own_filter(lua_State *L, moonscope_tracepoint *tp) {
  const ms_block *block = tp->blocks;
  while (block && !block->enables) block = block->next;
  ms_filter *none, *own = block ? block->filter : tp->base_filter;
  const char *refusal = prepare(L, tp, NULL, &none);
  return refusal ? refusal : open_block(L, tp, true, ms_filter_share(own));
}

const char *moonscope_tracepoint_begin_without(lua_State *L, moonscope_tracepoint *tp) {
  ms_filter *none;
  const char *refusal = prepare(L, tp, NULL, &none);
  return refusal ? refusal : open_block(L, tp, false, NULL);
}

bool moonscope_tracepoint_end_block(lua_State *L) {
  ms_scope *scope = ms_scope_take(L, &block_type);
  if (scope) destroy_block(ms_state_of(L), scope);
  return scope != NULL;
}

void ms_tracing_close(ms_tracing *tracing) {
  while (tracing->n_members > 0) moonscope_tracepoint_disable(tracing->members[0]);
  ms_silences_free(tracing);
  free(tracing->members);
  tracing->members = NULL;
}

static int finalize(lua_State *L) {
  moonscope_tracepoint *tp = luaL_checkudata(L, 1, MOONSCOPE_TRACEPOINT_TYPE);
  if (tp->base_enabled) { // An earlier finalizer has enabled it.
    ms_vm_renew_finalizer(L, &tp->callback.owner);
  } else {
    moonscope_tracepoint_disable(tp);
    moonscope_tracepoint_rearm(tp);
  }
  return 0;
}

enum { FUNCTION_VALUE = 1, ARGUMENT_VALUE, N_VALUES = ARGUMENT_VALUE };

moonscope_tracepoint *moonscope_tracepoint_new(lua_State *L, unsigned events,
                                               moonscope_callback callback, void *data) {
  ms_state *state = ms_state_of(L);
  ms_vm_prepare_stage(L);
  moonscope_tracepoint *tp = lua_newuserdatauv(L, sizeof *tp, N_VALUES);
  *tp = (moonscope_tracepoint){.state = state};
  tp->callback = (ms_callback){.events = events & MOONSCOPE_ALL_EVENTS,
                               .id = ++state->tracing.clock,
                               .function = callback,
                               .data = data};
  ms_vm_set_anchor(L, -1, &tp->callback.owner);
  luaL_newmetatable(L, MOONSCOPE_TRACEPOINT_TYPE);
  lua_pushcfunction(L, finalize);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  return tp;
}

static char disable_marker;

void moonscope_push_disable(lua_State *L) {
  lua_pushlightuserdata(L, &disable_marker);
}

moonscope_tracepoint *moonscope_tracepoint_new_lua(lua_State *L, unsigned events) {
  moonscope_tracepoint *tp =
      moonscope_tracepoint_new(L, events & MOONSCOPE_LUA_EVENTS, NULL, &disable_marker);
  lua_insert(L, -3);
  ms_vm_set_lua_callback(L, &tp->callback);
  lua_setiuservalue(L, -3, ARGUMENT_VALUE);
  lua_setiuservalue(L, -2, FUNCTION_VALUE);
  return tp;
}
