// The one table of opcode facts. docs/opcodes.md prints it.
#ifndef MS_VM_OPCODES_H
#define MS_VM_OPCODES_H

// Where control can go from an instruction. A second exit follows "or".
typedef enum ms_flow {
  MS_FLOW_NEXT,
  MS_FLOW_SKIP,    // Past the next instruction.
  MS_FLOW_SETLIST, // Past an EXTRAARG, if it has one.
  MS_FLOW_ARITH,   // To its MMBIN, or past it.
  MS_FLOW_JUMP,
  MS_FLOW_TEST,     // Past its JMP, or to where that leads.
  MS_FLOW_COMPARE,  // The same, and onto the JMP itself after a yield in a metamethod.
  MS_FLOW_CLOSE,    // Onward, and to itself after a yield.
  MS_FLOW_RETURN,   // To itself after a yield, if it closes variables.
  MS_FLOW_TAILCALL, // To its RETURN, after a yield in a C function.
  MS_FLOW_NOWHERE,
  MS_FLOW_FORPREP,  // Into the loop, or past it.
  MS_FLOW_FORLOOP,  // Out of the loop, or round again.
  MS_FLOW_TFORPREP, // These three leave through the loop's TFORLOOP, which they run on into.
  MS_FLOW_TFORCALL, // After a yield in the iterator, the first two stop at the TFORLOOP.
  MS_FLOW_TFORLOOP,
} ms_flow;

// The exit that an opcode is sure to take unless it leaves its fast path, which it does only
// through Lua's `Protect` or its other exit. The counting loop does not count that exit.
enum { MS_IMPLIED_NONE = -1, MS_IMPLIED_FIRST, MS_IMPLIED_SECOND };

// X(name, flow, implied exit, operands, registers read, registers written), in Lua's order.
// opcodes.c defines the words of the last three columns.
// clang-format off
#define MS_OPCODES(X) \
  X(MOVE,       NEXT,     FIRST,  (R_A, R_B),        (B),          (A))               \
  X(LOADI,      NEXT,     FIRST,  (R_A, N_SBX),      (),           (A))               \
  X(LOADF,      NEXT,     FIRST,  (R_A, N_SBX),      (),           (A))               \
  X(LOADK,      NEXT,     FIRST,  (R_A, K_BX),       (),           (A))               \
  X(LOADKX,     SKIP,     FIRST,  (R_A, K_EXTRA),    (),           (A))               \
  X(LOADFALSE,  NEXT,     FIRST,  (R_A),             (),           (A))               \
  X(LFALSESKIP, SKIP,     FIRST,  (R_A),             (),           (A))               \
  X(LOADTRUE,   NEXT,     FIRST,  (R_A),             (),           (A))               \
  X(LOADNIL,    NEXT,     FIRST,  (R_A, N_B),        (),           (NILS))            \
  X(GETUPVAL,   NEXT,     FIRST,  (R_A, U_B),        (),           (A))               \
  X(SETUPVAL,   NEXT,     FIRST,  (R_A, U_B),        (A),          ())                \
  X(GETTABUP,   NEXT,     FIRST,  (R_A, U_B, K_C),   (),           (A))               \
  X(GETTABLE,   NEXT,     FIRST,  (R_A, R_B, R_C),   (B, C),       (A))               \
  X(GETI,       NEXT,     FIRST,  (R_A, R_B, N_C),   (B),          (A))               \
  X(GETFIELD,   NEXT,     FIRST,  (R_A, R_B, K_C),   (B),          (A))               \
  X(SETTABUP,   NEXT,     FIRST,  (U_A, K_B, RK_C),  (RKC),        ())                \
  X(SETTABLE,   NEXT,     FIRST,  (R_A, R_B, RK_C),  (A, B, RKC),  ())                \
  X(SETI,       NEXT,     FIRST,  (R_A, N_B, RK_C),  (A, RKC),     ())                \
  X(SETFIELD,   NEXT,     FIRST,  (R_A, K_B, RK_C),  (A, RKC),     ())                \
  X(NEWTABLE,   SKIP,     NONE,   (R_A, N_B, N_C),   (),           (A))               \
  X(SELF,       NEXT,     FIRST,  (R_A, R_B, RK_C),  (B, RKC),     (A_TO_A1))         \
  X(ADDI,       ARITH,    SECOND, (R_A, R_B, N_SC),  (B),          (A))               \
  X(ADDK,       ARITH,    SECOND, (R_A, R_B, K_C),   (B),          (A))               \
  X(SUBK,       ARITH,    SECOND, (R_A, R_B, K_C),   (B),          (A))               \
  X(MULK,       ARITH,    SECOND, (R_A, R_B, K_C),   (B),          (A))               \
  X(MODK,       ARITH,    NONE,   (R_A, R_B, K_C),   (B),          (A))               \
  X(POWK,       ARITH,    SECOND, (R_A, R_B, K_C),   (B),          (A))               \
  X(DIVK,       ARITH,    SECOND, (R_A, R_B, K_C),   (B),          (A))               \
  X(IDIVK,      ARITH,    NONE,   (R_A, R_B, K_C),   (B),          (A))               \
  X(BANDK,      ARITH,    SECOND, (R_A, R_B, K_C),   (B),          (A))               \
  X(BORK,       ARITH,    SECOND, (R_A, R_B, K_C),   (B),          (A))               \
  X(BXORK,      ARITH,    SECOND, (R_A, R_B, K_C),   (B),          (A))               \
  X(SHRI,       ARITH,    SECOND, (R_A, R_B, N_SC),  (B),          (A))               \
  X(SHLI,       ARITH,    SECOND, (R_A, R_B, N_SC),  (B),          (A))               \
  X(ADD,        ARITH,    SECOND, (R_A, R_B, R_C),   (B, C),       (A))               \
  X(SUB,        ARITH,    SECOND, (R_A, R_B, R_C),   (B, C),       (A))               \
  X(MUL,        ARITH,    SECOND, (R_A, R_B, R_C),   (B, C),       (A))               \
  X(MOD,        ARITH,    NONE,   (R_A, R_B, R_C),   (B, C),       (A))               \
  X(POW,        ARITH,    SECOND, (R_A, R_B, R_C),   (B, C),       (A))               \
  X(DIV,        ARITH,    SECOND, (R_A, R_B, R_C),   (B, C),       (A))               \
  X(IDIV,       ARITH,    NONE,   (R_A, R_B, R_C),   (B, C),       (A))               \
  X(BAND,       ARITH,    SECOND, (R_A, R_B, R_C),   (B, C),       (A))               \
  X(BOR,        ARITH,    SECOND, (R_A, R_B, R_C),   (B, C),       (A))               \
  X(BXOR,       ARITH,    SECOND, (R_A, R_B, R_C),   (B, C),       (A))               \
  X(SHL,        ARITH,    SECOND, (R_A, R_B, R_C),   (B, C),       (A))               \
  X(SHR,        ARITH,    SECOND, (R_A, R_B, R_C),   (B, C),       (A))               \
  X(MMBIN,      NEXT,     NONE,   (R_A, R_B, N_C),   (A, B),       (PREVIOUS_A))      \
  X(MMBINI,     NEXT,     NONE,   (R_A, N_SB, N_C),  (A),          (PREVIOUS_A))      \
  X(MMBINK,     NEXT,     NONE,   (R_A, K_B, N_C),   (A),          (PREVIOUS_A))      \
  X(UNM,        NEXT,     FIRST,  (R_A, R_B),        (B),          (A))               \
  X(BNOT,       NEXT,     FIRST,  (R_A, R_B),        (B),          (A))               \
  X(NOT,        NEXT,     FIRST,  (R_A, R_B),        (B),          (A))               \
  X(LEN,        NEXT,     NONE,   (R_A, R_B),        (B),          (A))               \
  X(CONCAT,     NEXT,     NONE,   (R_A, N_B),        (B_FROM_A),   (A))               \
  X(CLOSE,      CLOSE,    NONE,   (R_A),             (A),          ())                \
  X(TBC,        NEXT,     NONE,   (R_A),             (A),          ())                \
  X(JMP,        JUMP,     NONE,   (N_SJ),            (),           ())                \
  X(EQ,         COMPARE,  NONE,   (R_A, R_B),        (A, B),       ())                \
  X(LT,         COMPARE,  NONE,   (R_A, R_B),        (A, B),       ())                \
  X(LE,         COMPARE,  NONE,   (R_A, R_B),        (A, B),       ())                \
  X(EQK,        TEST,     NONE,   (R_A, K_B),        (A),          ())                \
  X(EQI,        TEST,     NONE,   (R_A, N_SB),       (A),          ())                \
  X(LTI,        COMPARE,  NONE,   (R_A, N_SB),       (A),          ())                \
  X(LEI,        COMPARE,  NONE,   (R_A, N_SB),       (A),          ())                \
  X(GTI,        COMPARE,  NONE,   (R_A, N_SB),       (A),          ())                \
  X(GEI,        COMPARE,  NONE,   (R_A, N_SB),       (A),          ())                \
  X(TEST,       TEST,     NONE,   (R_A),             (A),          ())                \
  X(TESTSET,    TEST,     NONE,   (R_A, R_B),        (B),          (A))               \
  X(CALL,       NEXT,     NONE,   (R_A, N_B, N_C),   (B_FROM_A),   (RESULTS))         \
  X(TAILCALL,   TAILCALL, NONE,   (R_A, N_B, N_C),   (B_FROM_A),   ())                \
  X(RETURN,     RETURN,   NONE,   (R_A, N_B, N_C),   (RETURNED),   ())                \
  X(RETURN0,    NOWHERE,  NONE,   (),                (),           ())                \
  X(RETURN1,    NOWHERE,  NONE,   (R_A),             (A),          ())                \
  X(FORLOOP,    FORLOOP,  NONE,   (R_A, N_BX),       (A_TO_A2),    (A_TO_A1, A3))     \
  X(FORPREP,    FORPREP,  NONE,   (R_A, N_BX),       (A_TO_A2),    (A_TO_A2, A3))     \
  X(TFORPREP,   TFORPREP, NONE,   (R_A, N_BX),       (A3),         ())                \
  X(TFORCALL,   TFORCALL, NONE,   (R_A, N_C),        (A_TO_A2),    (LOOP_VARIABLES))  \
  X(TFORLOOP,   TFORLOOP, NONE,   (R_A, N_BX),       (A4),         (A2))              \
  X(SETLIST,    SETLIST,  NONE,   (R_A, N_B, N_C),   (LIST),       ())                \
  X(CLOSURE,    NEXT,     NONE,   (R_A, N_BX),       (),           (A))               \
  X(VARARG,     NEXT,     NONE,   (R_A, N_C),        (),           (RESULTS))         \
  X(VARARGPREP, NEXT,     NONE,   (N_A),             (),           ())                \
  X(EXTRAARG,   NOWHERE,  NONE,   (),                (),           ())
// clang-format on

#endif
