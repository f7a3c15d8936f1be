// Makes one loop of upstream's luaV_execute, by giving new meanings to the macros that it is
// written in. Define THIS_LOOP as an ms_loop and THIS_LOOP_NAME, then include this file.
// THIS_LOOP_HAS_STUBS is for the counting loop, THIS_LOOP_STEPS for the stepping loop, and
// THIS_LOOP_IS_SHARED for one that other files call.
//
// The plain and counting loops rely on `trap` being 0 when an opcode starts. The compiler
// then drops the test of it from each opcode that does not reload it. While a hook wants to see
// every instruction, the stepping loop runs instead.

#ifndef MS_VM_LOOP_H
#define MS_VM_LOOP_H

#define CONSTANTS(name, flow, implied, ...) \
  FLOW_OF_OP_##name = MS_FLOW_##flow, IMPLIED_OF_OP_##name = MS_IMPLIED_##implied,
enum { MS_OPCODES(CONSTANTS) };
#define HAS_IMPLIED_EXIT \
  (THIS_LOOP == MS_LOOP_COUNTING && (int)this_implied != (int)MS_IMPLIED_NONE)
#define THIS_FLOW_IS(flow) ((int)this_flow == (int)MS_FLOW_##flow)

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)

// Lua reloads `trap` wherever other code may have run, and after jumps for the sake of signals.
#undef updatetrap
#define updatetrap(ci)                                                                   \
  (trap = ci->u.l.trap ||                                                                \
          (THIS_LOOP != MS_LOOP_STEPPING && !THIS_FLOW_IS(FORLOOP) && G(L)->ms.epoch != epoch))
#undef dojump
#define dojump(ci, i, e) { pc += GETARG_sJ(i) + e; trap |= ci->u.l.trap; }

// An allocation sets the frame's trap if it is sampled, so that it is charged to this instruction,
// or if it needs an emergency collection.
#undef checkGC
#define checkGC(L, live_end) {                                                           \
  luaC_condGC(L, (savepc(L), MS_STACK(L->top) = (live_end)), updatetrap(ci));            \
  trap |= ci->u.l.trap;                                                                  \
}

// These two tell which exit an opcode takes. A loop's opcodes read Bx only in order to jump.
#undef donextjump
#define donextjump(ci) { jumped = true; dojump(ci, *pc, 1); }
#undef GETARG_Bx
#define GETARG_Bx(i) (jumped = !THIS_FLOW_IS(TFORPREP), getarg(i, POS_Bx, SIZE_Bx))

// The three opcodes of a generic `for` end in the same code, and may yield on the way there.
#define NOTE_EDGE()                                                                      \
  (void)((THIS_FLOW_IS(TFORPREP) || THIS_FLOW_IS(TFORCALL) || THIS_FLOW_IS(TFORLOOP)) && \
         (ci->u.l.ms_edge = ms_edge_key(pc, 0)))

#define REPORT_SHORT_RETURN()                                                            \
  (void)(THIS_FLOW_IS(NOWHERE) &&                                                        \
         (l_unlikely(ci->callstatus & MS_FRAME_WATCHED) || ms_attention_is_due(L)) &&    \
         (savepc(L), report_short_return(L, ci, i), updatebase(ci)))

// The `if` is there to give two constants a scope: the opcode's block, which follows.
#undef vmcase
#define vmcase(opcode)                                                                   \
  L_##opcode:                                                                            \
  if ((void)sizeof(enum {this_flow = FLOW_OF_##opcode, this_implied = IMPLIED_OF_##opcode}), \
      trap = THIS_LOOP == MS_LOOP_STEPPING ? trap : 0, jumped = strayed = false, from = pc, \
      NOTE_EDGE(), REPORT_SHORT_RETURN(), MS_LOAD_RA(), true)

#undef vmdispatch
#define vmdispatch(opcode) goto *entries.code[false][opcode];

#define SLOT(key) ((ms_slot *)(slot_offset + (key)))

// An opcode that strays from its fast path takes its implied exit back, and counts the one that
// it does take. Whatever happens in between, an error, a yield or a switch, the counts are right.
#define STRAY()                                                                          \
  (void)(HAS_IMPLIED_EXIT &&                                                             \
         (SLOT(ms_edge_key(from, this_implied))->word -= MS_SLOT_UNIT, strayed = true))
#undef Protect
#define Protect(work) (STRAY(), savestate(L, ci), (work), updatetrap(ci))

// Keeps the compiler from sharing work between a slow path and the fast one that it leaves.
#define AFRESH(value) ({ uintptr_t copy = (uintptr_t)(value); __asm__ volatile("" : "+r"(copy)); copy; })

#define FOLLOW(key, count) {                                                             \
  edge_slot = SLOT(key);                                                                 \
  if (count) edge_slot->word += MS_SLOT_UNIT;                                            \
  i = *(pc++);                                                                           \
  if (THIS_LOOP == MS_LOOP_COUNTING) goto *edge_slot->code;                              \
  vmdispatch(GET_OPCODE(i));                                                             \
}

#define TAKE_EDGE(key_of, origin, exit, needs_attention) {                               \
  if (THIS_LOOP == MS_LOOP_STEPPING || l_unlikely(needs_attention)) {                    \
    edge = key_of(AFRESH(origin), exit);                                                 \
    goto attend;                                                                         \
  }                                                                                      \
  FOLLOW(key_of(origin, exit), THIS_LOOP == MS_LOOP_COUNTING)                            \
}
#define KEY_AT(after_origin, exit) ms_edge_key((const Instruction *)(after_origin), exit)
#define KEY_PLUS(key, exit) ((key) + ms_edge_key(NULL, exit))

#define LEAVE_BY(exit) {                                                                 \
  if ((exit) != (int)this_implied) STRAY();                                              \
  if (HAS_IMPLIED_EXIT && !strayed) FOLLOW(KEY_AT(from, exit), false)                    \
  else if (THIS_FLOW_IS(TFORLOOP)) TAKE_EDGE(KEY_PLUS, ci->u.l.ms_edge, exit, trap)      \
  else TAKE_EDGE(KEY_AT, from, exit, trap)                                               \
}

#define HAS_TWO_EXITS                                                                    \
  (THIS_FLOW_IS(TEST) || THIS_FLOW_IS(COMPARE) || THIS_FLOW_IS(FORPREP) ||               \
   THIS_FLOW_IS(FORLOOP) || THIS_FLOW_IS(TFORLOOP))

#undef vmbreak
#define vmbreak                                                                          \
  if (THIS_FLOW_IS(ARITH) ? pc != from : HAS_TWO_EXITS && jumped) LEAVE_BY(1) else LEAVE_BY(0)

#define ENTRY_EPOCH (THIS_LOOP == MS_LOOP_PLAIN ? epoch : cl->p->ms.epoch)

// An armed slot leads to a stub. With one for each opcode, an event adds no second dispatch.
#define STUB(name, ...)                                                                  \
  stub_of_##name:                                                                        \
  shortcut = G(L)->ms.take_shortcut(L, ci, pc, edge_slot);                               \
  if (l_unlikely(shortcut.slot)) goto take_the_long_way;                                 \
  updatebase(ci);                                                                        \
  i = pc[-1];                                                                            \
  goto L_OP_##name;
#define ALL_STUBS()                                                                      \
  ms_shortcut shortcut;                                                                  \
  MS_OPCODES(STUB)                                                                       \
  take_the_long_way:                                                                     \
  pc--;                                                                                  \
  edge = (uintptr_t)shortcut.slot - slot_offset;                                         \
  fired = shortcut.fired;                                                                \
  trap = 0;

// Upstream's one use of this is where a function starts, or goes on after a call. The slow paths
// lie here too: `attend` expects `edge`, and `go_on` that it has been dealt with.
#undef vmfetch
#define vmfetch()                                                                        \
  slot_offset = cl->p->ms.slot_offset;                                                   \
  TAKE_FIRST_EDGE()                                                                      \
  { STUBS() }                                                                            \
  if (false) attend: fired = 0;                                                          \
  next_loop = attend_to_edge(L, ci, pc, edge, trap, fired);                              \
  if (next_loop != THIS_LOOP) return (ms_handoff){pc, next_loop};                        \
  go_on:                                                                                 \
  trap = THIS_LOOP == MS_LOOP_STEPPING;                                                  \
  edge_slot = NULL;                                                                      \
  epoch = G(L)->ms.epoch;                                                                \
  slot_offset = cl->p->ms.slot_offset;                                                   \
  updatebase(ci);                                                                        \
  i = *(pc++)

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
#endif

#ifdef THIS_LOOP_HAS_STUBS
#define STUBS ALL_STUBS
#else
#define STUBS()
#endif
#ifdef THIS_LOOP_STEPS
#define TAKE_FIRST_EDGE() TAKE_EDGE(KEY_PLUS, first_edge(&interrupted_edge, pc), 0, true)
#else
#define TAKE_FIRST_EDGE() \
  TAKE_EDGE(KEY_AT, pc, 0, trap || G(L)->ms.epoch != ENTRY_EPOCH || ms_attention_is_due(L))
#endif
#define luaV_execute(thread, frame) THIS_LOOP_NAME(thread, frame, const Instruction *ready_pc)
#ifndef THIS_LOOP_IS_SHARED
static
#endif
#include <lvm_loop.c> // NOLINT(bugprone-suspicious-include)
#undef luaV_execute
#undef THIS_LOOP
#undef THIS_LOOP_NAME
#undef THIS_LOOP_HAS_STUBS
#undef THIS_LOOP_STEPS
#undef STUBS
#undef TAKE_FIRST_EDGE
#undef THIS_LOOP_IS_SHARED
