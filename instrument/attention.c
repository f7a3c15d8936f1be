// What a state does when it is asked for its attention, or is entered from outside.
#include <errno.h>

#include "instrument/probes.h"
#include "instrument/profile_run.h"
#include "instrument/profiler.h"
#include "instrument/state.h"
#include "vm/observer.h"

void ms_observe_entry(ms_engine *engine) {
  ms_profile_run_join();
  ms_profiler_follow_fork();
  ms_sampler_greet(engine);
}

void ms_observe_pause(const ms_pause *pause) {
  ms_engine *engine = ms_vm_engine(pause->thread);
  if (!engine->state) return;
  int programs_errno = errno;
  engine->calm = engine->state->probes.semaphores;
  ms_observe_entry(engine);
  ms_profiler_attend(pause);
  if (pause->has_new_frame) ms_probes_follow_tracers(pause->thread);
  errno = programs_errno;
}
