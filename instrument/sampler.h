// Decides when each OS thread that runs Lua is sampled. Nothing here reads a stack: it adds to what
// the thread owes, and asks for the attention of the state that the thread is running.
#ifndef MS_INSTRUMENT_SAMPLER_H
#define MS_INSTRUMENT_SAMPLER_H

#include <pthread.h>

#include "include/moonscope.h"
#include "vm/sampling.h"

enum { MS_PROFILE_MODES = MOONSCOPE_PROFILE_ALLOC + 1 };

typedef struct ms_weight {
  uint64_t samples;
  uint64_t amount; // Nanoseconds or bytes.
  uint64_t objects;
} ms_weight;

// Each returns 0 or an errno value; EBUSY says that the host has taken every signal that would do.
// The caller keeps start and stop from running at the same time.
int ms_sampler_start(const moonscope_profile_options *options);
void ms_sampler_stop(void);

// Brings the calling OS thread and a state that it runs up to date with the sampler.
void ms_sampler_greet(ms_engine *engine);

// Waits until no other OS thread is asking for a closed state's attention.
void ms_sampler_forget(void);

// Takes what the calling thread owes. A debt stays with its mode, even once another has started.
ms_weight ms_sampler_collect(moonscope_profile_mode mode);

// What all threads owe: those that are inside a C function cannot pay until it returns.
ms_weight ms_sampler_owed(moonscope_profile_mode mode);
void ms_sampler_forgive(void);

// Starts a thread that no signal is delivered to.
int ms_start_quiet_thread(pthread_t *thread, void *(*run)(void *));

void ms_sampler_before_fork(void);
void ms_sampler_after_fork(bool is_child); // The child's sampler is stopped.

#endif
