#include "cli/measure.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/child.h"
#include "cli/gaps.h"
#include "cli/installation.h"
#include "cli/message.h"
#include "cli/output_checks.h"
#include "cli/present.h"
#include "cli/progress.h"
#include "cli/run_folder.h"
#include "cli/run_settings.h"
#include "cli/toggle.h"
#include "recording/path.h"
#include "recording/run.h"

static void complain_of_missing(const ms_run_folder *folder) {
  if (folder->n_missing == 1)
    ms_complain("the counts of process %ld are missing: it was killed, ended by exec or _exit, "
                "or is still running",
                folder->missing_pid);
  else if (folder->n_missing > 1)
    ms_complain(
        "the counts of %zu Lua states are missing: they were killed, ended by exec or _exit, "
        "or are still running",
        folder->n_missing);
}

static const char *script_of(const ms_options *options) {
  return options->is_any_command ? NULL : options->operands[0];
}

// A script or command that never started has had its one line already.
static void complain_of_no_code(const ms_options *options, const ms_merge *merge, int wait_status) {
  bool never_started = wait_status == W_EXITCODE(MS_EXIT_NOT_FOUND, 0) ||
                       wait_status == W_EXITCODE(MS_EXIT_CANNOT_RUN, 0);
  if (options->is_any_command && merge->n_recordings == 0 && !never_started)
    ms_complain(
        "no Lua ran under %s that could be measured; it may name an interpreter by its full "
        "path (such as /usr/bin/lua5.4), have Lua linked in statically, use another version "
        "of Lua, or clear the environment",
        options->operands[0]);
  else if (wait_status == 0)
    ms_complain("no Lua code ran");
}

static bool has_lua_function(const Ms__Timeline *timeline) {
  for (size_t i = 0; i < timeline->n_names; i++)
    if (timeline->names[i]->place.len > 0) return true;
  return false;
}

// A script that cannot be loaded still leaves a timeline: that of the interpreter.
static bool has_failed_at_once(const ms_options *options, const ms_merge *merge, int wait_status) {
  if (options->is_any_command || wait_status != W_EXITCODE(EXIT_FAILURE, 0)) return false;
  for (size_t i = 0; i < merge->sum.n_timelines; i++)
    if (has_lua_function(merge->sum.timelines[i])) return false;
  return merge->sum.n_timelines > 0;
}

static bool report_on(const ms_options *options, ms_merge *merge, const ms_run_folder *folder,
                      const ms_toggle *toggle, int wait_status) {
  bool is_empty = ms_merge_is_empty(merge) || has_failed_at_once(options, merge, wait_status);
  if (!is_empty && toggle && !ms_toggle_has_news(toggle, merge)) {
    if (toggle->reported.duration == 0)
      ms_complain("nothing was profiled: no SIG%s started it",
                  sigabbrev_np(options->toggle_signal));
    complain_of_missing(folder);
    return true;
  }
  if (is_empty && folder->n_missing == 0) complain_of_no_code(options, merge, wait_status);
  ms_complain_of_gaps(&merge->sum, NULL);
  merge->sum.lacks_states = folder->n_missing > 0;
  int error = is_empty ? ENODATA : ms_present(options, merge, script_of(options), STDERR_FILENO);
  if (error == EBADMSG) ms_complain("%s", ms_recording_strerror(error));
  complain_of_missing(folder);
  return !error;
}

static int run_and_report(const ms_options *options, const char **argv, uint32_t kinds) {
  ms_signal_settings original;
  ms_hold_signals(&original);
  ms_run_folder folder;
  if (!ms_run_folder_open(&folder, kinds, NULL)) return EXIT_FAILURE;
  ms_toggle *toggle = options->toggle_signal ? &(ms_toggle){0} : NULL;
  if (toggle && !ms_toggle_open(toggle, options, &folder)) {
    ms_run_folder_close(&folder, NULL);
    return EXIT_FAILURE;
  }
  ms_child child = {.argv = argv, .listener = toggle ? &toggle->listener : NULL};
  int wait_status = ms_run_child(&child, &original);
  if (toggle) ms_toggle_close(toggle);

  ms_survive_failed_writes();
  ms_merge merge = {0};
  bool is_sound = ms_run_folder_close(&folder, &merge);
  ms_release_signals(&original);
  bool is_reported = is_sound && report_on(options, &merge, &folder, toggle, wait_status);
  ms_progress_end();
  ms_merge_free(&merge);
  return wait_status == 0 && !is_reported ? EXIT_FAILURE : ms_end_like(wait_status);
}

// A personality takes effect at the next exec, and is inherited.
static bool make_children_repeatable(void) {
  const unsigned long query = 0xFFFFFFFF;
  int present = personality(query);
  if (present < 0 || personality(present | ADDR_NO_RANDOMIZE) < 0)
    ms_complain(
        "cannot turn off address randomization (%m), so counts that depend on the addresses "
        "of C functions, or of a host's objects, may vary");
  if (setenv(MS_RUN_REPEATABLE, "1", true) == 0) return true;
  ms_complain("%m");
  return false;
}

// Any command may be an interpreter, with a script among its arguments.
static int check_outputs(const ms_options *options) {
  for (const char **word = options->operands; options->is_any_command && *word; word++)
    if (ms_is_lua_name(ms_text_of(*word)) &&
        !(ms_check_spares(options->output, *word, "a script") &&
          ms_check_spares(options->save, *word, "a script")))
      return MS_EXIT_USAGE;
  return ms_check_outputs(options, options->operands[0],
                          options->is_any_command ? "the command" : "the script");
}

static bool names_lua_file(const ms_glob *glob) {
  return glob && ms_is_lua_name(ms_text_of(glob->pattern)) && access(glob->pattern, F_OK) == 0;
}

// The shell turns `--include src/*.lua -- busted` into one file to list, and another to run.
static bool has_expanded_glob(const ms_options *options) {
  const char **word = options->operands;
  while (*word && ms_is_lua_name(ms_text_of(*word))) word++;
  if (word == options->operands || !*word || strcmp(*word, "--") != 0) return false;
  return names_lua_file(options->include) || names_lua_file(options->exclude);
}

static int check_script(const ms_options *options) {
  const char *script = options->operands[0];
  if (has_expanded_glob(options)) {
    ms_complain("%s stands before '--' and belongs to no option; quote each glob", script);
    return MS_EXIT_USAGE;
  }
  bool is_bare_word = !strpbrk(script, "./") && strcmp(script, "-") != 0;
  if (!is_bare_word || access(script, F_OK) == 0) return 0;
  ms_complain("cannot open %s: %m; a command needs '--' before it", script);
  return EXIT_FAILURE;
}

int ms_measure_program(const ms_options *options, uint32_t kinds) {
  int status = check_outputs(options);
  if (!status && !options->is_any_command) status = check_script(options);
  if (status) return status;
  if (!ms_pass_settings(options)) return EXIT_FAILURE;
  if (options->repeatable && !make_children_repeatable()) return EXIT_FAILURE;
  if (options->is_any_command)
    return ms_stand_in_for_lua() ? run_and_report(options, options->operands, kinds) : EXIT_FAILURE;
  ms_arena arena = {0};
  const char **argv = ms_interpreter_command(NULL, options->operands, &arena);
  status = argv ? run_and_report(options, argv, kinds) : EXIT_FAILURE;
  ms_arena_free(&arena);
  return status;
}
