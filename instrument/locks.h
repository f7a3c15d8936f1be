// Locks for data that a fatal signal's handler saves. A signal that comes while its thread holds
// one waits until the thread holds none, so that the handler never meets a change half made.
#ifndef MS_INSTRUMENT_LOCKS_H
#define MS_INSTRUMENT_LOCKS_H

#include <pthread.h>
#include <stdbool.h>

void ms_lock_init(pthread_mutex_t *mutex); // They all nest.
void ms_lock(pthread_mutex_t *mutex);
void ms_unlock(pthread_mutex_t *mutex);

// In a forked child, in place of ms_unlock for a lock that was taken before the fork.
void ms_unlock_in_child(pthread_mutex_t *mutex);

// For a process that is ending: the holder may be waiting for a thread that a signal has stopped.
// Release it with pthread_mutex_unlock.
bool ms_lock_patiently(pthread_mutex_t *mutex);

// Returns true if this thread holds a lock, and then dies by the signal when it holds none.
bool ms_defer_signal(int signal);

#endif
