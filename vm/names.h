// The names that a person would give to functions, read from the code that defines them.
#ifndef MS_VM_NAMES_H
#define MS_VM_NAMES_H

#include "vm/engine.h"

enum { MS_NAME_PARTS = 4 };

// The last parts of a dotted name, innermost first: "Queue:push" is {"push", "Queue"}.
typedef struct ms_vm_name {
  const char *parts[MS_NAME_PARTS];
  int n_parts;
  bool is_method;
} ms_vm_name;

// Names each function that `proto` defines. The parts point into the Lua heap.
// Returns false if memory ran out.
bool ms_vm_name_children(const ms_proto *proto, ms_vm_name *names);

#endif
