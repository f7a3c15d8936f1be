// Lists a function's edges.
#include "vm/edges.h"

#include "vm/bytecode.h"

enum { RESUMED_EXIT = 2 };

typedef struct edge_list {
  const Proto *proto;
  const int *lines;
  ms_vm_edge *end;
  int origin;
  int hook_pc; // Where Lua's line hook takes control to have come from.
} edge_list;

static bool exists(const Proto *proto, int pc) {
  return pc >= 1 && pc <= proto->sizecode;
}

static void add(edge_list *list, int exit, int target, uint32_t flags) {
  if (!exists(list->proto, target)) return;
  if (target <= list->hook_pc || list->lines[target] != list->lines[list->hook_pc])
    flags |= MS_VM_EDGE_LINE;
  if (isIT(list->proto->code[target - 1])) flags |= MS_VM_EDGE_OPEN;
  uint32_t slot = ms_exit_slot(list->origin, exit);
  if (exit == RESUMED_EXIT) {
    slot = ms_resumed_slot(list->proto, list->origin);
    flags |= MS_VM_EDGE_RESUMED;
  }
  *list->end++ = (ms_vm_edge){list->origin, target, slot, (uint16_t)flags,
                              GET_OPCODE(list->proto->code[target - 1])};
}

static void add_test(edge_list *list, Instruction test, bool can_yield) {
  int jump = list->origin + 1;
  if (!exists(list->proto, jump)) return;
  uint32_t skips = GETARG_k(test) ? MS_VM_EDGE_FALSE : MS_VM_EDGE_TRUE;
  uint32_t jumps = (GETARG_k(test) ? MS_VM_EDGE_TRUE : MS_VM_EDGE_FALSE) | MS_VM_EDGE_JUMPS;
  add(list, 0, jump + 1, skips);
  add(list, 1, jump + 1 + GETARG_sJ(list->proto->code[jump - 1]), jumps);
  if (can_yield) add(list, RESUMED_EXIT, jump, jumps);
}

static void add_loop_end(edge_list *list, int end) {
  if (!exists(list->proto, end)) return;
  add(list, 0, end + 1, 0);
  add(list, 1, end + 1 - GETARG_Bx(list->proto->code[end - 1]), 0);
}

static void add_iterator_call(edge_list *list, int call) {
  if (!exists(list->proto, call)) return;
  list->hook_pc = call; // The iterator's return sets this, even if TFORCALL was not dispatched.
  add_loop_end(list, call + 1);
  add(list, RESUMED_EXIT, call + 1, 0);
}

static void add_exits(edge_list *list, int pc) {
  Instruction i = list->proto->code[pc - 1];
  list->origin = list->hook_pc = pc;
  switch (ms_flow_of(i)) {
  case MS_FLOW_NEXT: add(list, 0, pc + 1, 0); break;
  case MS_FLOW_SKIP: add(list, 0, pc + 2, 0); break;
  case MS_FLOW_SETLIST: add(list, 0, pc + 1 + GETARG_k(i), 0); break;
  case MS_FLOW_JUMP: add(list, 0, pc + 1 + GETARG_sJ(i), 0); break;
  case MS_FLOW_TEST: add_test(list, i, false); break;
  case MS_FLOW_COMPARE: add_test(list, i, true); break;
  case MS_FLOW_TAILCALL: add(list, 0, pc + 1, MS_VM_EDGE_RESUMED); break;
  case MS_FLOW_TFORPREP: add_iterator_call(list, pc + 1 + GETARG_Bx(i)); break;
  case MS_FLOW_TFORCALL: add_iterator_call(list, pc); break;
  case MS_FLOW_FORLOOP:
  case MS_FLOW_TFORLOOP: add_loop_end(list, pc); break;
  case MS_FLOW_ARITH:
    add(list, 0, pc + 1, 0);
    add(list, 1, pc + 2, 0);
    break;
  case MS_FLOW_FORPREP:
    add(list, 0, pc + 1, 0);
    add(list, 1, pc + 2 + GETARG_Bx(i), 0);
    break;
  case MS_FLOW_CLOSE:
    add(list, 0, pc + 1, 0);
    add(list, RESUMED_EXIT, pc, 0);
    break;
  case MS_FLOW_RETURN:
    if (GETARG_k(i)) add(list, RESUMED_EXIT, pc, 0);
    break;
  case MS_FLOW_NOWHERE: break;
  }
}

size_t ms_vm_edges(const Proto *proto, const int *lines, ms_vm_edge *out) {
  edge_list list = {.proto = proto, .lines = lines, .end = out};
  *list.end++ = (ms_vm_edge){
      .origin = 0, .target = 1, .slot = ms_exit_slot(0, 0), .opcode = GET_OPCODE(proto->code[0])};
  for (int pc = 1; pc <= proto->sizecode; pc++) add_exits(&list, pc);
  // To Lua's hooks, a vararg function starts after its VARARGPREP.
  out[proto->is_vararg ? 1 : 0].flags |= MS_VM_EDGE_CALL | MS_VM_EDGE_LINE;
  return (size_t)(list.end - out);
}

// The slot of an instruction's implied exit, or 0.
static uint32_t implied_slot(const Proto *proto, int pc) {
  int exit = pc > 0 ? ms_implied_exit(proto->code[pc - 1]) : MS_IMPLIED_NONE;
  return exit == MS_IMPLIED_NONE ? 0 : ms_exit_slot(pc, exit);
}

// Counted edges go first. Implied ones all lead forward, so each is complete when its turn comes.
size_t ms_vm_inflows(const Proto *proto, const ms_vm_edge *edges, size_t count, ms_vm_inflow *out) {
  size_t n_steps = 0;
  for (int implied_pass = 0; implied_pass < 2; implied_pass++) {
    for (const ms_vm_edge *edge = edges; edge < edges + count; edge++) {
      bool is_implied = edge->origin > 0 && edge->slot == implied_slot(proto, edge->origin);
      uint32_t to = implied_slot(proto, edge->target);
      if (to && is_implied == implied_pass) out[n_steps++] = (ms_vm_inflow){edge->slot, to};
    }
  }
  return n_steps;
}

size_t ms_vm_slot_count(const Proto *proto) {
  return ms_slot_count(proto);
}
