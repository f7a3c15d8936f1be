#include "instrument/sampler.h"

#include <errno.h>
#include <math.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>
#include <utlist.h>

#include "instrument/clock.h"
#include "instrument/locks.h"
#include "vm/observer.h"
#include "vm/vm.h"

typedef struct debt {
  _Atomic uint64_t samples, amount, objects;
} debt;

// A thread joins the list the first time that it enters Lua, and leaves when it ends.
typedef struct os_thread {
  struct os_thread *prev, *next;
  ms_running *running;
  pid_t id;
  clockid_t cpu_clock;
  timer_t timer;
  bool has_timer, has_ended;
  uint64_t generation; // The sampler's, when this thread last looked.
  uint64_t random;
  debt debts[MS_PROFILE_MODES];
} os_thread;

static _Thread_local os_thread self;

enum { STOPPED = -1 };

static struct {
  pthread_mutex_t mutex;
  os_thread *threads;
  pthread_key_t exit_key;
  _Atomic uint64_t generation;
  _Atomic int mode;
  _Atomic uint64_t periods[MS_PROFILE_MODES]; // Nanoseconds or bytes.
  _Atomic int signal;
  pthread_t ticker;
  uint64_t last_tick;
  sem_t stop_ticking;
} sampler = {.mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, .generation = 1, .mode = STOPPED};

static void owe(debt *owed, ms_weight weight) {
  owed->amount += weight.amount;
  owed->objects += weight.objects;
  owed->samples += weight.samples;
}

// In the opposite order to `owe`, so that no sample is taken without its amount.
static ms_weight take_debt(debt *owed) {
  if (owed->samples == 0) return (ms_weight){0};
  uint64_t samples = atomic_exchange(&owed->samples, 0);
  return (ms_weight){samples, atomic_exchange(&owed->amount, 0),
                     atomic_exchange(&owed->objects, 0)};
}

static void forgive(os_thread *thread) {
  for (int mode = 0; mode < MS_PROFILE_MODES; mode++) take_debt(&thread->debts[mode]);
}

// Starting at a random point of the period gives even the shortest window or thread its share.
static uint64_t random_phase(uint64_t period) {
  return (ms_nanoseconds() * UINT64_C(0x9e3779b97f4a7c15) >> 20) % period;
}

// ---- CPU time

// A CPU-time timer fires only on a thread's way back from the kernel, so it interrupts no system
// call. In wall mode it adds no weight: it makes a loop with no calls stop, to show its line.
static void on_timer(int signal, siginfo_t *info, void *context) {
  (void)signal, (void)context;
  lua_State *L = ms_running_here.thread;
  if (!L || info->si_code != SI_TIMER) return;
  uint64_t elapsed = (1 + (uint64_t)info->si_overrun) * sampler.periods[MOONSCOPE_PROFILE_CPU];
  if (sampler.mode == MOONSCOPE_PROFILE_CPU)
    owe(&self.debts[MOONSCOPE_PROFILE_CPU], (ms_weight){1, elapsed, 0});
  ms_vm_interrupt(L);
}

static bool claim_signal(int signal) {
  struct sigaction present, ours = {.sa_sigaction = on_timer, .sa_flags = SA_SIGINFO | SA_RESTART};
  if (sigaction(signal, NULL, &present) != 0) return false;
  bool is_ours = present.sa_sigaction == on_timer ||
                 (present.sa_handler == SIG_DFL && sigaction(signal, &ours, NULL) == 0);
  if (is_ours) sampler.signal = signal;
  return is_ours;
}

// SIGPROF is left to the host. SIGURG is best, since a stray one is ignored by default.
// The handler stays for good, in case a signal comes late.
static bool claim_a_signal(void) {
  if (claim_signal(SIGURG)) return true;
  for (int signal = SIGRTMAX; signal >= SIGRTMIN; signal--)
    if (claim_signal(signal)) return true;
  return false;
}

static bool uses_timers(void) {
  return sampler.mode == MOONSCOPE_PROFILE_CPU || sampler.mode == MOONSCOPE_PROFILE_WALL;
}

static uint64_t next_random(os_thread *thread) {
  thread->random = thread->random * UINT64_C(6364136223846793005) + 1;
  return thread->random >> 11;
}

// The kernel looks at CPU-time timers only on its tick.
static uint64_t kernel_tick(void) {
  struct timespec tick;
  clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
  return (uint64_t)tick.tv_nsec;
}

static int start_timer(os_thread *thread) {
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = sampler.signal};
  event._sigev_un._tid = thread->id;
  thread->has_timer = timer_create(thread->cpu_clock, &event, &thread->timer) == 0;
  // Waiting for the tick adds half of one on average, which rounding down takes off again.
  uint64_t period = sampler.periods[sampler.mode], tick = kernel_tick();
  uint64_t first = 1 + random_phase(period) / tick * tick;
  struct itimerspec times = {ms_timespec_of(period), ms_timespec_of(first)};
  return thread->has_timer && timer_settime(thread->timer, 0, &times, NULL) == 0 ? 0 : errno;
}

static void stop_timer(os_thread *thread) {
  if (thread->has_timer) timer_delete(thread->timer);
  thread->has_timer = false;
}

// ---- Wall time

// A tick that comes late stands for all those that it missed, even if a stop has overtaken it.
static void *tick(void *unused) {
  uint64_t period = sampler.periods[MOONSCOPE_PROFILE_WALL];
  for (bool is_stopped = false; !is_stopped;) {
    struct timespec deadline = ms_timespec_of(sampler.last_tick + period);
    is_stopped = sem_clockwait(&sampler.stop_ticking, CLOCK_MONOTONIC, &deadline) == 0;
    uint64_t elapsed = (ms_nanoseconds() - sampler.last_tick) / period * period;
    sampler.last_tick += elapsed;
    pthread_mutex_lock(&sampler.mutex);
    os_thread *thread;
    DL_FOREACH (sampler.threads, thread) {
      ms_engine *engine = thread->running->engine;
      if (!engine || elapsed == 0) continue;
      owe(&thread->debts[MOONSCOPE_PROFILE_WALL], (ms_weight){1, elapsed, 0});
      ms_engine_ask_attention(engine);
    }
    pthread_mutex_unlock(&sampler.mutex);
  }
  return unused;
}

int ms_start_quiet_thread(pthread_t *thread, void *(*run)(void *)) {
  sigset_t all, own;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &own);
  int error = pthread_create(thread, NULL, run, NULL);
  pthread_sigmask(SIG_SETMASK, &own, NULL);
  return error;
}

// ---- Allocation

static double mean_gap(void) {
  return (double)sampler.periods[MOONSCOPE_PROFILE_ALLOC];
}

// Random gaps keep the samples from falling in step with a program that repeats itself.
static void count_down_afresh(ms_engine *engine) {
  engine->bytes_to_sample = INT64_MAX;
  if (sampler.mode != MOONSCOPE_PROFILE_ALLOC) return;
  double uniform = ldexp((double)(next_random(&self) + 1), -53);
  engine->bytes_to_sample = (int64_t)(-log(uniform) * mean_gap());
}

void ms_observe_allocation(lua_State *L, size_t size, bool is_object) {
  int programs_errno = errno;
  count_down_afresh(ms_vm_engine(L));
  if (sampler.mode == MOONSCOPE_PROFILE_ALLOC && ms_running_here.thread) {
    double stands_for = -1 / expm1(-(double)size / mean_gap());
    double dither = ldexp((double)next_random(&self), -53);
    owe(&self.debts[MOONSCOPE_PROFILE_ALLOC],
        (ms_weight){1, (uint64_t)(stands_for * (double)size + dither),
                    is_object ? (uint64_t)(stands_for + dither) : 0});
    ms_vm_interrupt(L);
  }
  errno = programs_errno;
}

// ---- Threads

static void leave_list(void *thread) {
  ms_lock(&sampler.mutex);
  stop_timer(thread);
  DL_DELETE(sampler.threads, (os_thread *)thread);
  self.prev = NULL;
  self.has_ended = true; // Another key's destructor may still run Lua.
  ms_unlock(&sampler.mutex);
}

__attribute__((constructor(101))) static void make_exit_key(void) {
  pthread_key_create(&sampler.exit_key, leave_list);
}

static void join_list(void) {
  self.running = &ms_running_here;
  self.id = gettid();
  self.random = ms_nanoseconds() ^ (uint64_t)self.id << 32;
  if (pthread_getcpuclockid(pthread_self(), &self.cpu_clock) != 0 ||
      pthread_setspecific(sampler.exit_key, &self) != 0)
    return;
  DL_APPEND(sampler.threads, &self);
  if (uses_timers()) start_timer(&self);
}

static void greet_thread(void) {
  int programs_errno = errno;
  ms_lock(&sampler.mutex);
  self.generation = sampler.generation;
  if (!self.prev && !self.has_ended) join_list();
  if (uses_timers()) { // Worker threads often block every signal.
    sigset_t ours;
    sigemptyset(&ours);
    sigaddset(&ours, sampler.signal);
    pthread_sigmask(SIG_UNBLOCK, &ours, NULL);
  }
  ms_unlock(&sampler.mutex);
  errno = programs_errno;
}

void ms_sampler_greet(ms_engine *engine) {
  uint64_t generation = sampler.generation;
  if (self.generation != generation) greet_thread();
  if (engine->sampler_generation == generation) return;
  engine->sampler_generation = generation;
  count_down_afresh(engine);
}

void ms_sampler_forget(void) {
  ms_lock(&sampler.mutex);
  ms_unlock(&sampler.mutex);
}

// Returns 0 or the first error.
static int switch_to(int mode) {
  int error = 0;
  ms_lock(&sampler.mutex);
  sampler.mode = mode;
  sampler.generation++;
  os_thread *thread;
  DL_FOREACH (sampler.threads, thread) {
    stop_timer(thread);
    if (uses_timers() && !error) error = start_timer(thread);
    ms_engine *engine = thread->running->engine;
    if (engine) ms_engine_ask_attention(engine);
  }
  ms_unlock(&sampler.mutex);
  return error;
}

static uint64_t period_of(const moonscope_profile_options *options) {
  if (options->mode == MOONSCOPE_PROFILE_ALLOC) return options->interval;
  uint64_t period = MS_NANOSECONDS_PER_SECOND / options->hz;
  return options->mode == MOONSCOPE_PROFILE_CPU && period < kernel_tick() ? kernel_tick() : period;
}

int ms_sampler_start(const moonscope_profile_options *options) {
  bool by_time = options->mode != MOONSCOPE_PROFILE_ALLOC;
  if (by_time && !claim_a_signal()) return EBUSY;
  sampler.periods[options->mode] = period_of(options);
  int error = switch_to((int)options->mode);
  if (!error && options->mode == MOONSCOPE_PROFILE_WALL) {
    sampler.last_tick = ms_nanoseconds() - random_phase(period_of(options));
    sem_init(&sampler.stop_ticking, false, 0);
    error = ms_start_quiet_thread(&sampler.ticker, tick);
  }
  if (error) switch_to(STOPPED);
  return error;
}

void ms_sampler_stop(void) {
  if (sampler.mode == MOONSCOPE_PROFILE_WALL) {
    sem_post(&sampler.stop_ticking);
    pthread_join(sampler.ticker, NULL);
  }
  switch_to(STOPPED);
}

ms_weight ms_sampler_collect(moonscope_profile_mode mode) {
  return take_debt(&self.debts[mode]);
}

ms_weight ms_sampler_owed(moonscope_profile_mode mode) {
  ms_weight sum = {0};
  if (!ms_lock_patiently(&sampler.mutex)) return sum;
  const os_thread *thread;
  DL_FOREACH (sampler.threads, thread) {
    const debt *owed = &thread->debts[mode];
    sum = (ms_weight){sum.samples + owed->samples, sum.amount + owed->amount,
                      sum.objects + owed->objects};
  }
  pthread_mutex_unlock(&sampler.mutex);
  return sum;
}

void ms_sampler_forgive(void) {
  ms_lock(&sampler.mutex);
  os_thread *thread;
  DL_FOREACH (sampler.threads, thread) forgive(thread);
  ms_unlock(&sampler.mutex);
}

void ms_sampler_before_fork(void) {
  ms_lock(&sampler.mutex);
}

// A child has none of its parent's timers, and only the thread that forked.
void ms_sampler_after_fork(bool is_child) {
  if (!is_child) {
    ms_unlock(&sampler.mutex);
    return;
  }
  ms_unlock_in_child(&sampler.mutex);
  sampler.threads = self.prev = NULL;
  self.has_timer = false;
  sampler.mode = STOPPED;
  sampler.generation++;
  forgive(&self);
  if (ms_running_here.engine) ms_engine_ask_attention(ms_running_here.engine);
}
