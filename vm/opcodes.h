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

// X(name, flow, operands, registers read, registers written), in Lua's order. opcodes.c defines
// the words of the last three columns.
// clang-format off
#define MS_OPCODES(X) \
  X(MOVE,       NEXT,     (R_A, R_B),        (B),          (A))               \
  X(LOADI,      NEXT,     (R_A, N_SBX),      (),           (A))               \
  X(LOADF,      NEXT,     (R_A, N_SBX),      (),           (A))               \
  X(LOADK,      NEXT,     (R_A, K_BX),       (),           (A))               \
  X(LOADKX,     SKIP,     (R_A, K_EXTRA),    (),           (A))               \
  X(LOADFALSE,  NEXT,     (R_A),             (),           (A))               \
  X(LFALSESKIP, SKIP,     (R_A),             (),           (A))               \
  X(LOADTRUE,   NEXT,     (R_A),             (),           (A))               \
  X(LOADNIL,    NEXT,     (R_A, N_B),        (),           (NILS))            \
  X(GETUPVAL,   NEXT,     (R_A, U_B),        (),           (A))               \
  X(SETUPVAL,   NEXT,     (R_A, U_B),        (A),          ())                \
  X(GETTABUP,   NEXT,     (R_A, U_B, K_C),   (),           (A))               \
  X(GETTABLE,   NEXT,     (R_A, R_B, R_C),   (B, C),       (A))               \
  X(GETI,       NEXT,     (R_A, R_B, N_C),   (B),          (A))               \
  X(GETFIELD,   NEXT,     (R_A, R_B, K_C),   (B),          (A))               \
  X(SETTABUP,   NEXT,     (U_A, K_B, RK_C),  (RKC),        ())                \
  X(SETTABLE,   NEXT,     (R_A, R_B, RK_C),  (A, B, RKC),  ())                \
  X(SETI,       NEXT,     (R_A, N_B, RK_C),  (A, RKC),     ())                \
  X(SETFIELD,   NEXT,     (R_A, K_B, RK_C),  (A, RKC),     ())                \
  X(NEWTABLE,   SKIP,     (R_A, N_B, N_C),   (),           (A))               \
  X(SELF,       NEXT,     (R_A, R_B, RK_C),  (B, RKC),     (A_TO_A1))         \
  X(ADDI,       ARITH,    (R_A, R_B, N_SC),  (B),          (A))               \
  X(ADDK,       ARITH,    (R_A, R_B, K_C),   (B),          (A))               \
  X(SUBK,       ARITH,    (R_A, R_B, K_C),   (B),          (A))               \
  X(MULK,       ARITH,    (R_A, R_B, K_C),   (B),          (A))               \
  X(MODK,       ARITH,    (R_A, R_B, K_C),   (B),          (A))               \
  X(POWK,       ARITH,    (R_A, R_B, K_C),   (B),          (A))               \
  X(DIVK,       ARITH,    (R_A, R_B, K_C),   (B),          (A))               \
  X(IDIVK,      ARITH,    (R_A, R_B, K_C),   (B),          (A))               \
  X(BANDK,      ARITH,    (R_A, R_B, K_C),   (B),          (A))               \
  X(BORK,       ARITH,    (R_A, R_B, K_C),   (B),          (A))               \
  X(BXORK,      ARITH,    (R_A, R_B, K_C),   (B),          (A))               \
  X(SHRI,       ARITH,    (R_A, R_B, N_SC),  (B),          (A))               \
  X(SHLI,       ARITH,    (R_A, R_B, N_SC),  (B),          (A))               \
  X(ADD,        ARITH,    (R_A, R_B, R_C),   (B, C),       (A))               \
  X(SUB,        ARITH,    (R_A, R_B, R_C),   (B, C),       (A))               \
  X(MUL,        ARITH,    (R_A, R_B, R_C),   (B, C),       (A))               \
  X(MOD,        ARITH,    (R_A, R_B, R_C),   (B, C),       (A))               \
  X(POW,        ARITH,    (R_A, R_B, R_C),   (B, C),       (A))               \
  X(DIV,        ARITH,    (R_A, R_B, R_C),   (B, C),       (A))               \
  X(IDIV,       ARITH,    (R_A, R_B, R_C),   (B, C),       (A))               \
  X(BAND,       ARITH,    (R_A, R_B, R_C),   (B, C),       (A))               \
  X(BOR,        ARITH,    (R_A, R_B, R_C),   (B, C),       (A))               \
  X(BXOR,       ARITH,    (R_A, R_B, R_C),   (B, C),       (A))               \
  X(SHL,        ARITH,    (R_A, R_B, R_C),   (B, C),       (A))               \
  X(SHR,        ARITH,    (R_A, R_B, R_C),   (B, C),       (A))               \
  X(MMBIN,      NEXT,     (R_A, R_B, N_C),   (A, B),       (PREVIOUS_A))      \
  X(MMBINI,     NEXT,     (R_A, N_SB, N_C),  (A),          (PREVIOUS_A))      \
  X(MMBINK,     NEXT,     (R_A, K_B, N_C),   (A),          (PREVIOUS_A))      \
  X(UNM,        NEXT,     (R_A, R_B),        (B),          (A))               \
  X(BNOT,       NEXT,     (R_A, R_B),        (B),          (A))               \
  X(NOT,        NEXT,     (R_A, R_B),        (B),          (A))               \
  X(LEN,        NEXT,     (R_A, R_B),        (B),          (A))               \
  X(CONCAT,     NEXT,     (R_A, N_B),        (B_FROM_A),   (A))               \
  X(CLOSE,      CLOSE,    (R_A),             (A),          ())                \
  X(TBC,        NEXT,     (R_A),             (A),          ())                \
  X(JMP,        JUMP,     (N_SJ),            (),           ())                \
  X(EQ,         COMPARE,  (R_A, R_B),        (A, B),       ())                \
  X(LT,         COMPARE,  (R_A, R_B),        (A, B),       ())                \
  X(LE,         COMPARE,  (R_A, R_B),        (A, B),       ())                \
  X(EQK,        TEST,     (R_A, K_B),        (A),          ())                \
  X(EQI,        TEST,     (R_A, N_SB),       (A),          ())                \
  X(LTI,        COMPARE,  (R_A, N_SB),       (A),          ())                \
  X(LEI,        COMPARE,  (R_A, N_SB),       (A),          ())                \
  X(GTI,        COMPARE,  (R_A, N_SB),       (A),          ())                \
  X(GEI,        COMPARE,  (R_A, N_SB),       (A),          ())                \
  X(TEST,       TEST,     (R_A),             (A),          ())                \
  X(TESTSET,    TEST,     (R_A, R_B),        (B),          (A))               \
  X(CALL,       NEXT,     (R_A, N_B, N_C),   (B_FROM_A),   (RESULTS))         \
  X(TAILCALL,   TAILCALL, (R_A, N_B, N_C),   (B_FROM_A),   ())                \
  X(RETURN,     RETURN,   (R_A, N_B, N_C),   (RETURNED),   ())                \
  X(RETURN0,    NOWHERE,  (),                (),           ())                \
  X(RETURN1,    NOWHERE,  (R_A),             (A),          ())                \
  X(FORLOOP,    FORLOOP,  (R_A, N_BX),       (A_TO_A2),    (A_TO_A1, A3))     \
  X(FORPREP,    FORPREP,  (R_A, N_BX),       (A_TO_A2),    (A_TO_A2, A3))     \
  X(TFORPREP,   TFORPREP, (R_A, N_BX),       (A3),         ())                \
  X(TFORCALL,   TFORCALL, (R_A, N_C),        (A_TO_A2),    (LOOP_VARIABLES))  \
  X(TFORLOOP,   TFORLOOP, (R_A, N_BX),       (A4),         (A2))              \
  X(SETLIST,    SETLIST,  (R_A, N_B, N_C),   (LIST),       ())                \
  X(CLOSURE,    NEXT,     (R_A, N_BX),       (),           (A))               \
  X(VARARG,     NEXT,     (R_A, N_C),        (),           (RESULTS))         \
  X(VARARGPREP, NEXT,     (N_A),             (),           ())                \
  X(EXTRAARG,   NOWHERE,  (),                (),           ())
// clang-format on

#endif
