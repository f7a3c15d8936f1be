#include "vm/lua_private.h"

#include "vm/hooks.h"

_Thread_local ms_running ms_running_here;

// This does what lua_sethook may do from a signal handler.
void ms_vm_interrupt(lua_State *L) {
  ms_engine_ask_attention(&G(L)->ms);
  CallInfo *ci = L->ci;
  if (ci && isLua(ci)) ci->u.l.trap = 1;
}

void ms_pause_here(lua_State *L, bool has_new_frame) {
  ms_observe_pause(&(ms_pause){.thread = L, .has_new_frame = has_new_frame});
}

enum { HALF_STACK = MS_MAX_STACK / 2, MAX_THREADS = 256 };

// One thread's frames, from `top` down to its base.
typedef struct segment {
  lua_State *thread;
  CallInfo *top;
} segment;

typedef struct reader {
  const ms_pause *pause;
  segment segments[MAX_THREADS];
  int n_segments;
} reader;

// A thread that has been entered twice is shown where it was entered last.
static void add_segment(reader *r, lua_State *L) {
  for (int index = 0; index < r->n_segments; index++)
    if (r->segments[index].thread == L) return;
  if (L && L->ci && r->n_segments < MAX_THREADS) r->segments[r->n_segments++] = (segment){L, L->ci};
}

static ms_stack_frame describe(const reader *r, lua_State *L, CallInfo *ci) {
  if (!isLua(ci)) return (ms_stack_frame){.kind = MS_C_FRAME, .thread = L, .frame = ci};
  const Proto *proto = ci_func(ci)->p;
  bool is_paused_frame = ci == r->pause->thread->ci && r->pause->pc > 0;
  int pc = is_paused_frame ? r->pause->pc : (int)(ci->u.l.savedpc - proto->code);
  int line = !proto->lineinfo ? 0 : pc > 0 ? luaG_getfuncline(proto, pc - 1) : proto->linedefined;
  return (ms_stack_frame){MS_LUA_FRAME, line, proto, L, ci};
}

// Reads from the root, until it has `room` frames or comes to `end`. Returns their number.
static size_t read_root(const reader *r, const CallInfo *end, ms_stack_frame *out, size_t room) {
  size_t count = 0;
  for (const segment *s = r->segments + r->n_segments; s-- > r->segments;) {
    for (CallInfo *ci = &s->thread->base_ci; ci != s->top;) {
      ci = ci->next;
      if (ci == end) return count;
      if (count == room) {
        out[count] = (ms_stack_frame){.kind = MS_OMITTED_FRAMES};
        return count + 1;
      }
      out[count++] = describe(r, s->thread, ci);
    }
  }
  return count;
}

static void reverse(ms_stack_frame *first, ms_stack_frame *end) {
  for (; first < --end; first++) {
    ms_stack_frame kept = *first;
    *first = *end;
    *end = kept;
  }
}

size_t ms_vm_read_stack(const ms_pause *pause, ms_stack_frame frames[MS_MAX_STACK]) {
  reader r;
  r.pause = pause;
  r.n_segments = 0;
  add_segment(&r, pause->thread);
  if (pause->has_new_frame && r.n_segments > 0) r.segments[0].top = r.segments[0].top->previous;
  add_segment(&r, ms_running_here.thread);
  for (const ms_entry *entry = ms_running_here.outer; entry; entry = entry->outer)
    add_segment(&r, entry->thread);

  size_t count = 0;
  for (const segment *s = r.segments; s < r.segments + r.n_segments; s++) {
    for (CallInfo *ci = s->top; ci; ci = ci->previous) {
      if (ci == G(s->thread)->ms.collecting_frame)
        frames[count++] = (ms_stack_frame){.kind = MS_COLLECTOR_FRAME};
      if (ci == &s->thread->base_ci) break;
      frames[count++] = describe(&r, s->thread, ci);
      if (count < HALF_STACK) continue;
      size_t n_root = read_root(&r, ci, frames + count, MS_MAX_STACK - count - 1);
      reverse(frames + count, frames + count + n_root);
      return count + n_root;
    }
  }
  return count;
}

static void call_function(lua_State *L, void *function) {
  setfvalue(s2v(MS_STACK(L->top)), *(lua_CFunction *)function); // Lua keeps a few slots spare.
  MS_STACK(L->top)++;
  luaD_callnoyield(L, MS_STACK(L->top) - 1, 0);
}

// Lua calls finalizers in the same way.
void ms_vm_call_unseen(lua_State *L, lua_CFunction function) {
  ptrdiff_t top = isLua(L->ci) ? ms_cover_registers(L, L->ci) : savestack(L, MS_STACK(L->top));
  lu_byte allowhook = L->allowhook, collector_stops = G(L)->gcstp;
  int oldpc = L->oldpc;
  L->allowhook = 0;
  G(L)->gcstp |= GCSTPGC;
  luaD_pcall(L, call_function, &function, savestack(L, MS_STACK(L->top)), 0);
  G(L)->gcstp = collector_stops;
  L->allowhook = allowhook;
  L->oldpc = oldpc;
  MS_STACK(L->top) = restorestack(L, top);
}
