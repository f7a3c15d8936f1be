// `moonscope overhead`
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/child.h"
#include "cli/command.h"
#include "cli/deliver.h"
#include "cli/installation.h"
#include "cli/message.h"
#include "cli/output_checks.h"
#include "cli/progress.h"
#include "cli/replay.h"
#include "cli/run_folder.h"
#include "cli/run_settings.h"
#include "cli/setups.h"
#include "report/overhead.h"

enum { FEWEST_ROUNDS = 2, MOST_ROUNDS = 10000 };

typedef struct session {
  const ms_options *options;
  ms_signal_settings signals;
  ms_replay input;
  int nowhere;
  int ending; // The wait status to end like, once something has gone wrong.
  uint64_t events[MS_EVENT_KINDS];
  ms_overhead result;
  ms_arena arena;
} session;

static void show_progress(const session *s, size_t round, const ms_setup *setup) {
  if (s->result.n_rounds)
    ms_progress("Round %zu of %zu: %s", round + 1, s->result.n_rounds, setup->label);
  else
    ms_progress("Round %zu: %s", round + 1, setup->label);
  ms_progress_show();
}

static bool is_stopped(session *s, int stop_signal) {
  if (stop_signal) s->ending = W_EXITCODE(0, stop_signal);
  return stop_signal != 0;
}

static void complain_of_failure(const char *run_name, int status) {
  if (WIFEXITED(status))
    ms_complain("nothing was timed: the %s run exited with %d", run_name, WEXITSTATUS(status));
  else
    ms_complain("nothing was timed: the %s run died by SIG%s", run_name,
                sigabbrev_np(WTERMSIG(status)) ?: "RT");
}

// With a merge, the run's output is shown and its recording kept. Returns its seconds, or -1.
static double run_once(session *s, const ms_setup *setup, ms_merge *merge) {
  if (is_stopped(s, ms_take_stop_request())) return -1;
  const char *prelude[] = {"-e", setup->prelude, NULL};
  int streams[] = {ms_replay_next(&s->input), merge ? STDOUT_FILENO : s->nowhere,
                   merge ? STDERR_FILENO : s->nowhere};
  ms_child child = {
      .argv =
          ms_interpreter_command(setup->prelude ? prelude : NULL, s->options->operands, &s->arena),
      .streams = streams,
  };
  ms_run_folder folder;
  if (streams[0] < 0 || !child.argv) return -1;
  if (setup->kinds && !ms_run_folder_open(&folder, setup->kinds, NULL)) return -1;
  int status = ms_run_child(&child, &s->signals);
  bool is_sound = !setup->kinds || ms_run_folder_close(&folder, merge);
  if (is_stopped(s, child.stop_signal)) return -1;
  if (status == 0) return is_sound ? child.seconds : -1;
  complain_of_failure(setup->label, status);
  s->ending = status;
  return -1;
}

// This run also warms the caches.
static bool count_events(session *s) {
  ms_merge merge = {0};
  bool has_run =
      run_once(s, &(ms_setup){.label = "first", .kinds = MS__KIND__KIND_INSN}, &merge) >= 0;
  const Ms__Recording *recording = ms_merge_result(&merge);
  int error = recording ? ms_count_events(recording, s->events) : ENOMEM;
  if (has_run && error) ms_complain("%s", ms_recording_strerror(error));
  ms_merge_free(&merge);
  return has_run && !error;
}

static bool prepare_rows(session *s) {
  ms_overhead *result = &s->result;
  *result = (ms_overhead){.n_rows = ms_n_setups, .n_rounds = s->options->rounds};
  result->rows = ms_arena_array(&s->arena, ms_n_setups, sizeof *result->rows);
  for (size_t i = 0; result->rows && i < ms_n_setups; i++)
    result->rows[i] = (ms_overhead_row){
        .name = ms_setups[i].name,
        .label = ms_setups[i].label,
        .events = s->events[ms_setups[i].events],
        .seconds =
            ms_arena_array(&s->arena, result->n_rounds ?: MS_MOST_DEFAULT_ROUNDS, sizeof(double)),
    };
  if (s->arena.failed) ms_complain("%s", strerror(ENOMEM));
  return !s->arena.failed;
}

// Each round starts one row further on, so that no row always runs first.
static bool run_rounds(session *s) {
  ms_overhead *result = &s->result;
  for (size_t round = 0; round == 0 || round < result->n_rounds; round++) {
    double total = 0;
    for (size_t turn = 0; turn < ms_n_setups; turn++) {
      size_t row = (round + turn) % ms_n_setups;
      show_progress(s, round, &ms_setups[row]);
      double seconds = run_once(s, &ms_setups[row], NULL);
      if (seconds < 0) return false;
      total += result->rows[row].seconds[round] = seconds;
    }
    if (result->n_rounds == 0) result->n_rounds = ms_default_rounds(total);
  }
  return true;
}

static bool time_script(session *s) {
  ms_hold_signals(&s->signals);
  bool is_timed = ms_replay_open(&s->input) && count_events(s) && prepare_rows(s) && run_rounds(s);
  ms_replay_close(&s->input);
  ms_progress_end();
  ms_release_signals(&s->signals);
  return is_timed;
}

static int check_script(const ms_options *options) {
  const char *script = options->operands[0];
  struct stat status;
  if (options->is_any_command)
    ms_complain("overhead times a script, and takes no '-- COMMAND'");
  else if (stat(script, &status) == 0 && S_ISFIFO(status.st_mode))
    ms_complain("%s is a pipe, which can be read only once", script);
  else
    return ms_check_outputs(options, script, "the script");
  return MS_EXIT_USAGE;
}

static int overhead(const ms_options *options) {
  int status = check_script(options);
  if (status) return status;
  if (!ms_pass_settings(options)) return EXIT_FAILURE;
  session s = {
      .options = options,
      .nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC),
      .ending = W_EXITCODE(EXIT_FAILURE, 0),
  };
  if (s.nowhere < 0) {
    ms_complain("cannot open /dev/null: %m");
    return EXIT_FAILURE;
  }
  if (time_script(&s) && !ms_deliver(options, (ms_report){.overhead = &s.result}, STDERR_FILENO))
    s.ending = 0;
  close(s.nowhere);
  ms_arena_free(&s.arena);
  return ms_end_like(s.ending);
}

static bool set_rounds(ms_options *options, const char *value) {
  return ms_read_within("--rounds", value, FEWEST_ROUNDS, MOST_ROUNDS, &options->rounds);
}

static const ms_option rounds_option = {
    "rounds", 0, "N", "Time each row N times; by default fewer for a longer script", set_rounds};

const ms_command ms_overhead_command = {
    .name = "overhead",
    .operand = "script",
    .synopsis = "SCRIPT [ARG...]",
    .purpose = "Time a script untraced and under each instrument",
    .help = "The script runs many times, with the same input. Its output is shown once, and\n"
            "the report goes to stderr.\n"
            "\n"
            "Examples:\n"
            "  moonscope overhead script.lua\n"
            "  moonscope overhead --rounds 30 -o overhead.json script.lua <input.txt\n",
    .runs_program = true,
    .options = {&ms_output_option, &ms_format_option, &rounds_option},
    .formats = {"text", "json", "html"},
    .run = overhead,
};
