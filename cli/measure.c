// The commands that run a script and report on it.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/child.h"
#include "cli/command.h"
#include "cli/deliver.h"
#include "cli/installation.h"
#include "cli/message.h"
#include "cli/run_folder.h"

static bool has_counts(const Ms__Recording *recording) {
  for (size_t i = 0; i < recording->n_sources; i++)
    for (size_t j = 0; j < recording->sources[i]->n_functions; j++)
      if (recording->sources[i]->functions[j]->n_tallies > 0) return true;
  return false;
}

static void complain_of_missing(const ms_run_folder *folder) {
  if (folder->n_missing == 1)
    ms_complain("the counts of process %ld are missing: it was killed, or is still running",
                folder->missing_pid);
  else if (folder->n_missing > 1)
    ms_complain("the counts of %zu Lua states are missing: they were killed, or are still running",
                folder->n_missing);
}

static bool report_on(const ms_options *options, ms_merge *merge, const ms_run_folder *folder,
                      bool script_failed) {
  const Ms__Recording *recording = ms_merge_result(merge);
  if (recording && !has_counts(recording)) {
    // A script that never started has had its one line from the interpreter.
    if (!script_failed && folder->n_missing == 0) ms_complain("no Lua code ran");
    complain_of_missing(folder);
    return false;
  }
  int error =
      recording ? ms_deliver(options, (ms_report){.recording = recording}, STDERR_FILENO) : ENOMEM;
  if (error == EBADMSG) ms_complain("%s", ms_recording_strerror(error));
  complain_of_missing(folder);
  return !error;
}

static int run_and_report(const ms_options *options, const char **argv, uint32_t kinds) {
  ms_signal_settings original;
  ms_hold_signals(&original);
  ms_run_folder folder;
  if (!ms_run_folder_open(&folder, kinds, NULL)) return EXIT_FAILURE;
  int wait_status = ms_run_child(&(ms_child){.argv = argv}, &original);

  // A closed pipe or a size limit must not change how the command ends.
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  ms_merge merge = {0};
  bool is_sound = ms_run_folder_close(&folder, &merge);
  ms_release_signals(&original);
  bool is_reported = is_sound && report_on(options, &merge, &folder, wait_status != 0);
  ms_merge_free(&merge);
  return wait_status == 0 && !is_reported ? EXIT_FAILURE : ms_end_like(wait_status);
}

static int measure(const ms_options *options, uint32_t kinds) {
  const char *script = options->operands[0];
  if (script[0] == '-' && script[1] != '\0') {
    ms_complain("'%s' looks like an option; a script of that name is './%s'", script, script);
    return MS_EXIT_USAGE;
  }
  int status = ms_check_outputs(options, script, "the script");
  if (status) return status;
  ms_arena arena = {0};
  const char **argv = ms_interpreter_command(NULL, options->operands, &arena);
  status = argv ? run_and_report(options, argv, kinds) : EXIT_FAILURE;
  ms_arena_free(&arena);
  return status;
}

static int count(const ms_options *options) {
  return measure(options, MS_COUNTER_KINDS);
}

const ms_command ms_count_command = {
    .name = "count",
    .operand = "script",
    .synopsis = "SCRIPT [ARG...]",
    .purpose = "Run a script and count its instructions, operands and registers",
    .help = "Options end at SCRIPT. The report goes to stderr, and the script's stdin, stdout\n"
            "and exit status stay its own.\n"
            "\n"
            "Examples:\n"
            "  moonscope count --top 5 script.lua input.txt\n"
            "  moonscope count -o counts.json --save run.mscope script.lua\n",
    .runs_program = true,
    .options = {&ms_output_option, &ms_format_option, &ms_save_option, &ms_top_option,
                &ms_annotate_option},
    .formats = {"text", "json"},
    .run = count,
};
