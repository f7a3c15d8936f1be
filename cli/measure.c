// The commands that run a script and report on it.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/child.h"
#include "cli/deliver.h"
#include "cli/message.h"
#include "cli/run_folder.h"

// The interpreter beside this executable, and then the operands. One block, for the caller to free.
static const char **interpreter_command(const char **operands) {
  static const char name[] = "moonscope-lua";
  char self[PATH_MAX];
  if (!realpath("/proc/self/exe", self)) return NULL;
  size_t count = 0, folder_size = strrchr(self, '/') + 1 - self;
  while (operands[count]) count++;
  const char **argv = malloc((count + 2) * sizeof *argv + folder_size + sizeof name);
  if (!argv) return NULL;
  char *path = (char *)(argv + count + 2);
  memcpy(mempcpy(path, self, folder_size), name, sizeof name);
  argv[0] = path;
  memcpy(argv + 1, operands, (count + 1) * sizeof *argv);
  return argv;
}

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
  int error = ms_deliver(options, recording, STDERR_FILENO);
  if (error == EBADMSG) ms_complain("%s", ms_recording_strerror(error));
  complain_of_missing(folder);
  return !error;
}

static int run_and_report(const ms_options *options, const char **argv, uint32_t kinds) {
  ms_signal_settings original;
  ms_hold_signals(&original);
  ms_run_folder folder;
  if (!ms_run_folder_open(&folder, kinds)) return EXIT_FAILURE;
  int wait_status = ms_run_child(argv, &original);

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
  if (!ms_check_spares(options->output, script, "the script") ||
      !ms_check_spares(options->save, script, "the script"))
    return MS_EXIT_USAGE;
  int status = ms_check_outputs(options);
  if (status) return status;
  const char **argv = interpreter_command(options->operands);
  if (!argv) {
    ms_complain("cannot find moonscope-lua: %m");
    return EXIT_FAILURE;
  }
  status = run_and_report(options, argv, kinds);
  free(argv);
  return status;
}

static int count(const ms_options *options) {
  return measure(options, MS__KIND__KIND_INSN | MS__KIND__KIND_OPERAND | MS__KIND__KIND_REGISTER);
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
    .run = count,
};
