#include "instrument/locks.h"

#include <signal.h>
#include <string.h>
#include <time.h>

#include "include/moonscope.h"

enum { PATIENCE_SECONDS = 2 };

static _Thread_local volatile sig_atomic_t locks_held, deferred_signal;

void ms_lock_init(pthread_mutex_t *mutex) {
  static const pthread_mutex_t unlocked = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  memcpy(mutex, &unlocked, sizeof unlocked);
}

void ms_lock(pthread_mutex_t *mutex) {
  locks_held++;
  pthread_mutex_lock(mutex);
}

void ms_unlock(pthread_mutex_t *mutex) {
  pthread_mutex_unlock(mutex);
  if (--locks_held == 0 && deferred_signal) moonscope_die_by_signal(deferred_signal);
}

void ms_unlock_in_child(pthread_mutex_t *mutex) {
  pthread_mutex_unlock(mutex); // This fails, since the owner's id has changed, but it tells TSan.
  ms_lock_init(mutex);
  locks_held--;
  deferred_signal = 0;
}

bool ms_lock_patiently(pthread_mutex_t *mutex) {
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += PATIENCE_SECONDS;
  return pthread_mutex_timedlock(mutex, &deadline) == 0;
}

bool ms_defer_signal(int signal) {
  deferred_signal = locks_held > 0 ? signal : 0;
  return locks_held > 0;
}
