// Stands in each loop where upstream has its jump table: after its variables, before its code.

#define OPCODE_LABEL(name, ...) [OP_##name] = &&L_OP_##name,
#define STUB_LABEL(name, ...) [OP_##name] = &&stub_of_##name,
#ifdef THIS_LOOP_HAS_STUBS
static const ms_vm_entries entries = {{{MS_OPCODES(OPCODE_LABEL)}, {MS_OPCODES(STUB_LABEL)}}};
#else
static const ms_vm_entries entries = {{{MS_OPCODES(OPCODE_LABEL)}}};
#endif
#undef OPCODE_LABEL
#undef STUB_LABEL

const Instruction *from; // Just after the running instruction.
bool jumped, strayed;
int fired;
ms_loop next_loop;
uintptr_t edge, slot_offset;
ms_slot *edge_slot;
volatile uint64_t epoch; // Or gcc reloads it into a scratch register before every dispatch.

// Coming from another loop, skip the function's start, so that no hook fires twice.
if (ready_pc) {
  if (THIS_LOOP == MS_LOOP_COUNTING && !ci) { // See find_entries.
    ms_vm_counting_entries = &entries;
    return (ms_handoff){0};
  }
  pc = ready_pc;
  k = (cl = ci_func(ci))->p->k;
  goto go_on;
}
epoch = G(L)->ms.epoch;
