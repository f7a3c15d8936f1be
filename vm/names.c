// One pass over a function follows each new closure to the place where it is first stored.
#include "vm/lua_private.h"

#include <stdlib.h>
#include <string.h>

#include "vm/bytecode.h"
#include "vm/names.h"

enum { NONE = -1 };

// What is known of a register that holds a temporary value.
typedef struct value {
  enum { UNKNOWN, STRING, NAMED, NEW } state; // NEW is a closure or table with no name yet.
  ms_vm_name name;                            // For a STRING, one part: itself.
  int first_waiting; // For NEW, the functions whose names will begin with its own.
} value;

typedef struct naming {
  const Proto *proto;
  ms_vm_name *names;
  int *next_waiting;
  int pc;
  unsigned n_known; // No register from here up has a state.
  value values[MAXARG_A + 1];
  const ms_vm_local *locals[MAXARG_A + 1];
} naming;

static const value unknown = {.state = UNKNOWN};

static value named(const char *name) {
  if (!*name) return unknown;
  return (value){NAMED, {{name}, strcmp(name, LUA_ENV) != 0, false}, NONE};
}

static const char *constant_text(const naming *n, int index) {
  const TValue *constant = &n->proto->k[index];
  return ttisstring(constant) ? getstr(tsvalue(constant)) : NULL;
}

static const ms_vm_local *local_in(const naming *n, unsigned index) {
  const ms_vm_local *local = n->locals[index];
  return local && n->pc <= local->last_pc ? local : NULL;
}

static value temporary(const naming *n, unsigned index) {
  return index < n->n_known ? n->values[index] : unknown;
}

static value get(const naming *n, unsigned index) {
  const ms_vm_local *local = local_in(n, index);
  return local ? named(local->name) : temporary(n, index);
}

// Temporaries form a stack, so a write to one ends those above it.
static void set(naming *n, unsigned index, value new_value) {
  while (n->n_known < index) n->values[n->n_known++].state = UNKNOWN;
  n->values[index] = new_value;
  if (!local_in(n, index)) n->n_known = index + 1;
}

static const char *key_in(const naming *n, unsigned index) {
  value key = get(n, index);
  return key.state == STRING ? key.name.parts[0] : NULL;
}

static void prepend(ms_vm_name *name, const char *part) {
  if (name->n_parts < MS_NAME_PARTS) name->parts[name->n_parts++] = part;
}

static value field_of(value table, const char *key) {
  if (!key) return unknown;
  value field = {NAMED, {{key}, 1, false}, NONE};
  for (int part = 0; table.state == NAMED && part < table.name.n_parts; part++)
    prepend(&field.name, table.name.parts[part]);
  return field;
}

// Stores a register at `place`, which lies in `table` if that is a constructor still being filled.
static void store(naming *n, unsigned index, value place, value *table) {
  value stored = temporary(n, index);
  if (stored.state != NEW) return;
  n->values[index].state = UNKNOWN;
  for (int child = stored.first_waiting, next; child != NONE && place.state == NAMED;
       child = next) {
    next = n->next_waiting[child];
    for (int part = 0; part < place.name.n_parts; part++)
      prepend(&n->names[child], place.name.parts[part]);
    if (!table || n->names[child].n_parts == MS_NAME_PARTS) continue;
    n->next_waiting[child] = table->first_waiting;
    table->first_waiting = child;
  }
}

static void store_in_table(naming *n, Instruction i, const char *key) {
  unsigned a = GETARG_A(i);
  value table = get(n, a);
  if (!GETARG_k(i))
    store(n, GETARG_C(i), field_of(table, key), table.state == NEW ? &n->values[a] : NULL);
}

static value upvalue(const naming *n, int index) {
  return named(ms_vm_upvalue_name(n->proto, index));
}

static value string(const char *text) {
  return text ? (value){STRING, {{text}, 1, false}, NONE} : unknown;
}

static void step(naming *n, Instruction i) {
  unsigned a = GETARG_A(i);
  switch (GET_OPCODE(i)) {
  case OP_CLOSURE:
    n->next_waiting[GETARG_Bx(i)] = NONE;
    set(n, a, (value){.state = NEW, .first_waiting = GETARG_Bx(i)});
    break;
  case OP_NEWTABLE: set(n, a, (value){.state = NEW, .first_waiting = NONE}); break;
  case OP_LOADK: set(n, a, string(constant_text(n, GETARG_Bx(i)))); break;
  case OP_GETUPVAL: set(n, a, upvalue(n, GETARG_B(i))); break;
  case OP_GETTABUP:
    set(n, a, field_of(upvalue(n, GETARG_B(i)), constant_text(n, GETARG_C(i))));
    break;
  case OP_GETFIELD: set(n, a, field_of(get(n, GETARG_B(i)), constant_text(n, GETARG_C(i)))); break;
  case OP_GETTABLE: set(n, a, field_of(get(n, GETARG_B(i)), key_in(n, GETARG_C(i)))); break;
  case OP_SETFIELD: store_in_table(n, i, constant_text(n, GETARG_B(i))); break;
  case OP_SETTABLE: store_in_table(n, i, key_in(n, GETARG_B(i))); break;
  case OP_SETUPVAL: store(n, a, upvalue(n, GETARG_B(i)), NULL); break;
  case OP_SETTABUP:
    if (!GETARG_k(i))
      store(n, GETARG_C(i), field_of(upvalue(n, (int)a), constant_text(n, GETARG_B(i))), NULL);
    break;
  case OP_MOVE:
    if (local_in(n, a)) {
      store(n, GETARG_B(i), get(n, a), NULL);
    } else {
      set(n, a, local_in(n, GETARG_B(i)) ? get(n, GETARG_B(i)) : unknown);
    }
    break;
  default:
    if (testAMode(GET_OPCODE(i)) && a < n->n_known && !local_in(n, a)) n->n_known = a;
  }
}

static bool takes_self(const Proto *proto) {
  return proto->numparams > 0 && proto->sizelocvars > 0 && proto->locvars[0].varname &&
         strcmp(getstr(proto->locvars[0].varname), "self") == 0;
}

bool ms_vm_name_children(const Proto *proto, ms_vm_name *names) {
  size_t locals_size = (size_t)proto->sizelocvars * sizeof(ms_vm_local);
  naming *n = malloc(sizeof *n + locals_size + (size_t)proto->sizep * sizeof(int));
  if (!n) return false;
  ms_vm_local *local = (ms_vm_local *)(n + 1), *locals_end = local + proto->sizelocvars;
  ms_vm_locals(proto, local);
  n->proto = proto;
  n->names = names;
  n->next_waiting = (int *)locals_end;
  n->n_known = 0;
  memset(n->locals, 0, sizeof n->locals);
  for (int child = 0; child < proto->sizep; child++)
    names[child] = (ms_vm_name){.is_method = takes_self(proto->p[child])};

  for (n->pc = 1; n->pc <= proto->sizecode; n->pc++) {
    for (; local < locals_end && local->first_pc <= n->pc; local++) {
      store(n, local->register_index, named(local->name), NULL);
      n->locals[local->register_index] = local;
    }
    step(n, proto->code[n->pc - 1]);
  }
  free(n);
  return true;
}
