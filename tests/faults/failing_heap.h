// Allocations that fail on demand: Lua's, and through the linker's --wrap, Moonscope's own.
#ifndef MS_TESTS_FAULTS_FAILING_HEAP_H
#define MS_TESTS_FAULTS_FAILING_HEAP_H

#include <stddef.h>

// So many requests succeed, then so many fail, and then all succeed. Each request takes one from
// `successes`, so that is negative once one has been refused.
typedef struct budget {
  long successes, failures;
} budget;

extern budget lua_budget, own_budget;

// A lua_Alloc.
void *allocate_for_lua(void *unused, void *block, size_t old_size, size_t size);

// How many blocks of both kinds are in use.
size_t live_blocks(void);

#endif
