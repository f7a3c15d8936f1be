#include "cli/toggle.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "cli/message.h"
#include "cli/present.h"
#include "cli/progress.h"

static struct ms_extent extent_of(const ms_toggle *toggle, const ms_merge *merge) {
  const ms_profile_sum *sum = &merge->profiles[toggle->options->mode];
  return (struct ms_extent){sum->message.duration, sum->unplaced.amount};
}

bool ms_toggle_has_news(const ms_toggle *toggle, const ms_merge *merge) {
  struct ms_extent now = extent_of(toggle, merge);
  return now.duration != toggle->reported.duration || now.unplaced != toggle->reported.unplaced;
}

static void report_so_far(ms_toggle *toggle) {
  char events[4096];
  while (read(toggle->changes, events, sizeof events) > 0) continue;
  ms_survive_failed_writes();
  ms_merge merge = {0};
  ms_run_folder folder = *toggle->folder; // What is missing is counted only at the end.
  if (ms_run_folder_read(&folder, &merge) && ms_toggle_has_news(toggle, &merge) &&
      ms_present(toggle->options, &merge, NULL, STDERR_FILENO) == 0)
    toggle->reported = extent_of(toggle, &merge);
  ms_progress_end();
  ms_merge_free(&merge);
}

static void pass_on(const ms_toggle *toggle) {
  int signal = toggle->options->toggle_signal;
  bool group_has_it = ms_witness_got_it_too(&toggle->witness);
  ms_arena arena = {0};
  ms_map processes = ms_run_folder_processes(toggle->folder, &arena);
  for (size_t i = 0; i < processes.size; i++) {
    pid_t pid = (pid_t)processes.entries[i].key;
    if (!group_has_it || getpgid(pid) != getpgrp()) kill(pid, signal);
  }
  if (processes.size == 0 && !group_has_it)
    ms_complain("SIG%s did nothing: no process was found running Lua", sigabbrev_np(signal));
  ms_arena_free(&arena);
}

static void on_signal(ms_listener *listener, int signal) {
  if (signal == SIGIO)
    report_so_far((ms_toggle *)listener);
  else
    pass_on((ms_toggle *)listener);
}

// A recording gets its name by a rename, once it is whole. That raises SIGIO.
static bool watch_folder(ms_toggle *toggle) {
  int changes = toggle->changes = inotify_init1(IN_CLOEXEC);
  return changes >= 0 && fcntl(changes, F_SETOWN, getpid()) == 0 &&
         fcntl(changes, F_SETFL, O_ASYNC | O_NONBLOCK) == 0 &&
         inotify_add_watch(changes, toggle->folder->path, IN_MOVED_TO) >= 0;
}

bool ms_toggle_open(ms_toggle *toggle, const ms_options *options, const ms_run_folder *folder) {
  *toggle = (ms_toggle){.listener.on_signal = on_signal, .options = options, .folder = folder};
  sigset_t *signals = &toggle->listener.signals;
  sigemptyset(signals);
  sigaddset(signals, options->toggle_signal);
  sigaddset(signals, SIGIO);
  sigprocmask(SIG_BLOCK, signals, NULL);
  // Children inherit this, so a shell in between survives a signal to the group. A process that
  // blocks the signal, as we and the profiler do, still gets it.
  signal(options->toggle_signal, SIG_IGN);
  if (!ms_witness_start(&toggle->witness, options->toggle_signal)) {
    ms_complain("cannot start a process to follow --toggle-signal: %m");
    return false;
  }
  if (watch_folder(toggle)) return true;
  ms_complain("cannot watch %s with inotify: %m", folder->path);
  ms_toggle_close(toggle);
  return false;
}

void ms_toggle_close(ms_toggle *toggle) {
  if (toggle->changes >= 0) close(toggle->changes);
  signal(SIGIO, SIG_IGN); // One may be pending.
  ms_witness_stop(&toggle->witness);
}
