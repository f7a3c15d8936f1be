// Makes one loop of upstream's luaV_execute, by giving new meanings to the macros that it is
// written in. Define THIS_LOOP as an ms_loop and THIS_LOOP_NAME, then include this file.
//
// The plain and counting loops rely on `trap` being 0 when an opcode starts. The compiler then
// drops the test of it from each opcode that does not reload it. While a hook wants to see every
// instruction, the stepping loop runs instead.

#ifndef MS_VM_LOOP_H
#define MS_VM_LOOP_H

#define FLOW_CONSTANT(name, flow, ...) FLOW_OF_OP_##name = MS_FLOW_##flow,
enum { MS_OPCODES(FLOW_CONSTANT) };
#define THIS_FLOW_IS(flow) ((int)this_flow == (int)MS_FLOW_##flow)

// clang-format off

// Lua reloads `trap` wherever other code may have run, and after jumps for the sake of signals.
#undef updatetrap
#define updatetrap(ci)                                                                   \
  (trap = ci->u.l.trap ||                                                                \
          (THIS_LOOP != MS_LOOP_STEPPING && !THIS_FLOW_IS(FORLOOP) && G(L)->ms.now.epoch != epoch))
#undef dojump
#define dojump(ci, i, e) { pc += GETARG_sJ(i) + e; trap |= ci->u.l.trap; }

// These two tell which exit an opcode takes. A loop's opcodes read Bx only in order to jump.
#undef donextjump
#define donextjump(ci) { jumped = true; dojump(ci, *pc, 1); }
#undef GETARG_Bx
#define GETARG_Bx(i) (jumped = !THIS_FLOW_IS(TFORPREP), getarg(i, POS_Bx, SIZE_Bx))

// The three opcodes of a generic `for` end in the same code, and may yield on the way there.
#define NOTE_EDGE()                                                                      \
  (void)((THIS_FLOW_IS(TFORPREP) || THIS_FLOW_IS(TFORCALL) || THIS_FLOW_IS(TFORLOOP)) && \
         (ci->u.l.ms_edge = ms_edge_key(pc, 0)))

// RETURN0 and RETURN1 bypass luaD_poscall, which reports every other return.
#define REPORT_SHORT_RETURN()                                                            \
  (void)(THIS_FLOW_IS(NOWHERE) && l_unlikely(ci->callstatus & MS_FRAME_WATCHED) &&       \
         (savepc(L), ms_report_short_return(L, ci, i), updatebase(ci)))

// The `if` is there to give `this_flow` a scope: the opcode's block, which follows.
#undef vmcase
#define vmcase(opcode)                                                                   \
  L_##opcode:                                                                            \
  if ((void)sizeof(enum {this_flow = FLOW_OF_##opcode}),                                 \
      trap = THIS_LOOP == MS_LOOP_STEPPING ? trap : 0, jumped = false, from = pc,        \
      NOTE_EDGE(), REPORT_SHORT_RETURN(), MS_LOAD_RA(), true)

#undef vmdispatch
#define vmdispatch(opcode) goto *opcode_labels[opcode];

#define SLOT(key) (*(int64_t *)(slot_offset + (key)))

#define TAKE_EDGE(key, needs_attention) {                                                \
  if (THIS_LOOP == MS_LOOP_STEPPING || l_unlikely(needs_attention)) {                    \
    edge = (key);                                                                        \
    goto attend;                                                                         \
  }                                                                                      \
  if (THIS_LOOP == MS_LOOP_COUNTING && l_unlikely(++SLOT(key) < 0)) {                    \
    edge = (key);                                                                        \
    goto armed;                                                                          \
  }                                                                                      \
  i = *(pc++);                                                                           \
}

#define LEAVE_BY(exit) {                                                                 \
  TAKE_EDGE(THIS_FLOW_IS(TFORLOOP) ? ci->u.l.ms_edge + ms_edge_key(NULL, exit)           \
                                   : ms_edge_key(from, exit), trap);                     \
  vmdispatch(GET_OPCODE(i));                                                             \
}

#define HAS_TWO_EXITS                                                                    \
  (THIS_FLOW_IS(TEST) || THIS_FLOW_IS(COMPARE) || THIS_FLOW_IS(FORPREP) ||               \
   THIS_FLOW_IS(FORLOOP) || THIS_FLOW_IS(TFORLOOP))

#undef vmbreak
#define vmbreak                                                                          \
  if (THIS_FLOW_IS(ARITH) ? pc != from : HAS_TWO_EXITS && jumped) LEAVE_BY(1) else LEAVE_BY(0)

// Upstream's one use of this is where a function starts, or goes on after a call. The slow paths
// lie here too: `armed` and `attend` expect `edge`, and `go_on` that it has been dealt with.
#undef vmfetch
#define vmfetch()                                                                        \
  slot_offset = cl->p->ms.slot_offset;                                                   \
  TAKE_EDGE(THIS_LOOP == MS_LOOP_STEPPING ? first_edge(handoff, pc) : ms_edge_key(pc, 0), \
            trap || G(L)->ms.now.epoch != (THIS_LOOP == MS_LOOP_PLAIN ? epoch : cl->p->ms.epoch)); \
  if (false) {                                                                           \
  armed:                                                                                 \
    --SLOT(edge); /* A callback may fail, and then there is no dispatch. */              \
    trap = 0;                                                                            \
  attend:                                                                                \
    handoff->loop = attend_to_edge(L, ci, pc, edge, trap);                               \
    if (handoff->loop != THIS_LOOP) {                                                    \
      handoff->ci = ci;                                                                  \
      handoff->pc = pc;                                                                  \
      return;                                                                            \
    }                                                                                    \
  go_on:                                                                                 \
    trap = THIS_LOOP == MS_LOOP_STEPPING;                                                \
    epoch = G(L)->ms.now.epoch;                                                          \
    slot_offset = cl->p->ms.slot_offset;                                                 \
    updatebase(ci);                                                                      \
    i = *(pc++);                                                                         \
  }

// clang-format on
#endif

#define luaV_execute(thread, frame) THIS_LOOP_NAME(thread, frame, ms_handoff *handoff)
static
#include <lvm_loop.c>
#undef luaV_execute
#undef THIS_LOOP
#undef THIS_LOOP_NAME
