// Stands in each loop where upstream has its jump table: after its variables, before its code.

#define OPCODE_LABEL(name, ...) [OP_##name] = &&L_OP_##name,
static const void *const opcode_labels[NUM_OPCODES] = {MS_OPCODES(OPCODE_LABEL)};
#undef OPCODE_LABEL

const Instruction *from; // Just after the running instruction.
bool jumped, strayed;
int fired;
uintptr_t edge, slot_offset;
uint64_t epoch = G(L)->ms.now.epoch;

// Coming from another loop, skip the function's start, so that no hook fires twice.
if (handoff->pc) {
  pc = handoff->pc;
  handoff->pc = NULL;
  cl = ci_func(ci);
  k = cl->p->k;
  goto go_on;
}
