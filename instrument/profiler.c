#include "instrument/profiler.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

#include "instrument/clock.h"
#include "instrument/locks.h"
#include "instrument/memory.h"
#include "instrument/stacks.h"

typedef struct gathering {
  moonscope_profile_options options; // `size` is 0 if the mode has not been used.
  ms_stacks stacks;
  uint64_t duration;
} gathering;

static struct {
  pthread_mutex_t switch_mutex; // Taken before the next, and before the sampler's.
  pthread_mutex_t data_mutex;
  gathering modes[MS_PROFILE_MODES];
  gathering *current;
  bool is_running;
  uint64_t since;
  bool is_reserved, script_thinks_it_runs;
  _Atomic bool was_running_in_parent;
} profiler = {PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP,
              .current = profiler.modes};

static void set_running(bool running) {
  ms_lock(&profiler.data_mutex);
  uint64_t now = ms_nanoseconds();
  if (profiler.is_running) profiler.current->duration += now - profiler.since;
  profiler.since = now;
  profiler.is_running = running;
  ms_unlock(&profiler.data_mutex);
}

static const char *turn(bool on) {
  profiler.was_running_in_parent = false;
  if (on == profiler.is_running) return NULL;
  if (!on) ms_sampler_stop();
  int error = on ? ms_sampler_start(&profiler.current->options) : 0;
  if (!error) set_running(on);
  if (error == EBUSY) return "the program handles SIGURG and every real-time signal itself";
  return error ? strerrordesc_np(error) : NULL;
}

const char *ms_profiler_turn(bool on) {
  ms_lock(&profiler.switch_mutex);
  const char *refusal = turn(on);
  ms_unlock(&profiler.switch_mutex);
  return refusal;
}

static void choose(const moonscope_profile_options *options) {
  gathering *chosen = &profiler.modes[options->mode];
  if (chosen == profiler.current && chosen->options.hz == options->hz &&
      chosen->options.interval == options->interval)
    return;
  turn(false);
  ms_lock(&profiler.data_mutex);
  chosen->options = *options;
  profiler.current = chosen;
  ms_unlock(&profiler.data_mutex);
}

static const char *complete(moonscope_profile_options *options) {
  if (options->size < sizeof *options) return "the options' size field is not set";
  if ((unsigned)options->mode >= MS_PROFILE_MODES) return "the mode must be cpu, wall or alloc";
  if (options->mode == MOONSCOPE_PROFILE_ALLOC) {
    if (options->hz) return "alloc mode takes an interval, not hz";
    if (!options->interval) options->interval = MOONSCOPE_DEFAULT_INTERVAL;
    return options->interval > MOONSCOPE_MAX_INTERVAL ? "the interval must be 1 to 1073741824 bytes"
                                                      : NULL;
  }
  if (options->interval) return "only alloc mode takes an interval";
  if (!options->hz) options->hz = MOONSCOPE_DEFAULT_HZ;
  return options->hz > MOONSCOPE_MAX_HZ ? "hz must be 1 to 10000" : NULL;
}

void ms_profiler_reserve(const moonscope_profile_options *options) {
  moonscope_profile_options chosen = *options;
  ms_lock(&profiler.switch_mutex);
  if (complete(&chosen)) // The command has checked them, so these came from elsewhere.
    chosen =
        (moonscope_profile_options){sizeof chosen, MOONSCOPE_PROFILE_CPU, MOONSCOPE_DEFAULT_HZ, 0};
  choose(&chosen);
  profiler.is_reserved = true;
  ms_unlock(&profiler.switch_mutex);
}

const char *moonscope_profiler_start(const moonscope_profile_options *options) {
  moonscope_profile_options chosen = {.size = sizeof chosen};
  if (options) chosen = *options;
  const char *refusal = complete(&chosen);
  if (refusal) return refusal;
  ms_lock(&profiler.switch_mutex);
  if (!profiler.is_reserved) {
    choose(&chosen);
    refusal = turn(true);
  }
  profiler.script_thinks_it_runs = !refusal;
  ms_unlock(&profiler.switch_mutex);
  return refusal;
}

void moonscope_profiler_stop(void) {
  ms_lock(&profiler.switch_mutex);
  if (!profiler.is_reserved) turn(false);
  profiler.script_thinks_it_runs = false;
  ms_unlock(&profiler.switch_mutex);
}

bool moonscope_profiler_running(void) {
  ms_lock(&profiler.switch_mutex);
  bool running = profiler.script_thinks_it_runs;
  ms_unlock(&profiler.switch_mutex);
  return running;
}

static void clear(void) {
  ms_sampler_forgive();
  ms_lock(&profiler.data_mutex);
  for (gathering *each = profiler.modes; each < profiler.modes + MS_PROFILE_MODES; each++) {
    ms_stacks_clear(&each->stacks);
    each->duration = 0;
    if (each != profiler.current) each->options = (moonscope_profile_options){0};
  }
  profiler.since = ms_nanoseconds();
  ms_unlock(&profiler.data_mutex);
}

void moonscope_profiler_clear(void) {
  ms_lock(&profiler.switch_mutex);
  if (!profiler.is_reserved) clear();
  ms_unlock(&profiler.switch_mutex);
}

void ms_profiler_attend(const ms_pause *pause) {
  for (moonscope_profile_mode mode = 0; (int)mode < MS_PROFILE_MODES; mode++) {
    ms_weight weight = ms_sampler_collect(mode);
    if (weight.samples == 0) continue;
    ms_lock(&profiler.data_mutex);
    ms_stacks_add(&profiler.modes[mode].stacks, pause, weight);
    ms_unlock(&profiler.data_mutex);
  }
}

void ms_profiler_settle(void) {
  lua_State *running = ms_running_here.thread;
  if (running) ms_profiler_attend(&(ms_pause){.thread = running});
}

static Ms__Profile *describe(const gathering *mode) {
  bool is_current = mode == profiler.current;
  Ms__Profile *profile = ms_stacks_describe(&mode->stacks, ms_sampler_owed(mode->options.mode));
  if (!profile) return NULL;
  profile->mode = (Ms__ProfileMode)mode->options.mode;
  profile->hz = mode->options.hz;
  profile->interval = mode->options.interval;
  profile->duration = mode->duration;
  if (is_current && profiler.is_running) profile->duration += ms_nanoseconds() - profiler.since;
  return profile;
}

int ms_profiler_lend(const Ms__Recording *recording,
                     int (*use)(const Ms__Recording *recording, void *data), void *data) {
  if (!ms_lock_patiently(&profiler.data_mutex)) return EDEADLK;
  Ms__Profile *profiles[MS_PROFILE_MODES];
  size_t count = 0, first = (size_t)(profiler.current - profiler.modes) + 1;
  int error = 0;
  for (size_t step = 0; step < MS_PROFILE_MODES && !error; step++) {
    const gathering *mode = &profiler.modes[(first + step) % MS_PROFILE_MODES];
    if (mode->options.size > 0 && !(profiles[count++] = describe(mode))) error = ENOMEM;
  }
  Ms__Recording with_profiles = *recording;
  with_profiles.profiles = profiles;
  with_profiles.n_profiles = count;
  if (count > 0) with_profiles.kinds |= MS__KIND__KIND_PROFILE;
  if (!error) error = use(&with_profiles, data);
  while (count-- > 0) ms_release(profiles[count]);
  pthread_mutex_unlock(&profiler.data_mutex);
  return error;
}

void ms_profiler_follow_fork(void) {
  if (!profiler.was_running_in_parent) return;
  ms_lock(&profiler.switch_mutex);
  if (profiler.was_running_in_parent) turn(true);
  ms_unlock(&profiler.switch_mutex);
}

static void before_fork(void) {
  ms_lock(&profiler.switch_mutex);
  ms_lock(&profiler.data_mutex);
  ms_sampler_before_fork();
}

static void after_fork_in_parent(void) {
  ms_sampler_after_fork(false);
  ms_unlock(&profiler.data_mutex);
  ms_unlock(&profiler.switch_mutex);
}

// Most children go on to exec, so the profiler starts again only if this one runs Lua.
static void after_fork_in_child(void) {
  ms_sampler_after_fork(true);
  ms_unlock_in_child(&profiler.data_mutex);
  ms_unlock_in_child(&profiler.switch_mutex);
  profiler.was_running_in_parent |= profiler.is_running;
  profiler.is_running = false;
  for (gathering *each = profiler.modes; each < profiler.modes + MS_PROFILE_MODES; each++) {
    ms_stacks_clear(&each->stacks);
    each->duration = 0;
  }
}

// This comes before the whole run's handlers are registered, so that a fork takes its locks first.
__attribute__((constructor(101))) static void follow_forks(void) {
  pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}
