// `moonscope diff`
#include "report/diff.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/deliver.h"
#include "cli/gaps.h"
#include "cli/message.h"
#include "cli/output_checks.h"
#include "cli/progress.h"
#include "recording/merge.h"
#include "recording/number.h"

static bool read_side(ms_diff_side *side, const char *path, ms_merge *merge, ms_arena *arena) {
  int error = ms_merge_add_file(merge, path);
  const Ms__Recording *recording = error ? NULL : ms_merge_result(merge);
  if (!error) error = recording ? ms_diff_count(side, recording, arena) : ENOMEM;
  if (error)
    ms_complain("%s: %s", path, ms_recording_strerror(error));
  else if (!(recording->kinds & MS__KIND__KIND_INSN))
    ms_complain("%s holds no instruction counts; they come from 'moonscope count --save'", path);
  else
    return true;
  return false;
}

// A gap in the old recording can only overstate the growth, and one in the new can hide any.
static bool passes_gate(const ms_options *options, const ms_change *total, bool new_has_gaps) {
  if (!options->fail_over.text) return true;
  if (new_has_gaps) {
    ms_complain("the growth is unknown, so --fail-over %s is not met", options->fail_over.text);
    return false;
  }
  double growth = ms_change_percent(total);
  if (growth <= options->fail_over.percent) return true;
  ms_complain("instructions grew by %s (%.4g%%), which is over --fail-over %s",
              ms_number_of(ms_change_size(total)).digits, growth, options->fail_over.text);
  return false;
}

static bool compare(const ms_options *options, ms_merge merges[MS_N_SIDES], ms_arena *arena) {
  ms_diff_side sides[MS_N_SIDES];
  ms_progress("Comparing the recordings");
  for (int i = 0; i < MS_N_SIDES; i++)
    if (!read_side(&sides[i], options->operands[i], &merges[i], arena)) return false;
  if (strcmp(merges[MS_OLD].sum.lua_release, merges[MS_NEW].sum.lua_release) != 0)
    ms_complain("the recordings are of Lua %s and %s, which may compile one text differently",
                merges[MS_OLD].sum.lua_release, merges[MS_NEW].sum.lua_release);
  ms_complain_of_gaps(&merges[MS_OLD].sum, options->operands[MS_OLD]);
  bool new_has_gaps = ms_complain_of_gaps(&merges[MS_NEW].sum, options->operands[MS_NEW]);
  ms_diff diff;
  if (!ms_diff_compare(&diff, sides, arena)) {
    ms_complain("%s", strerror(ENOMEM));
    return false;
  }
  return ms_deliver(options, (ms_report){.diff = &diff}, STDOUT_FILENO) == 0 &&
         passes_gate(options, &diff.total, new_has_gaps);
}

static int diff(const ms_options *options) {
  const char **paths = options->operands;
  if (!paths[MS_NEW] || paths[MS_N_SIDES]) {
    ms_complain("diff takes two recordings, OLD and NEW; 'moonscope report --save' merges more");
    return MS_EXIT_USAGE;
  }
  int status = ms_check_outputs_of_recordings(options);
  if (status) return status;
  ms_merge merges[MS_N_SIDES] = {{0}};
  ms_arena arena = {0};
  status = compare(options, merges, &arena) ? EXIT_SUCCESS : EXIT_FAILURE;
  ms_arena_free(&arena);
  for (int i = 0; i < MS_N_SIDES; i++) ms_merge_free(&merges[i]);
  return status;
}

static bool set_fail_over(ms_options *options, const char *value) {
  if (ms_read_limit(value, &options->fail_over)) return true;
  ms_complain("--fail-over takes a percentage, such as 0 or 2.5, not '%s'", value);
  return false;
}

static const ms_option fail_over_option = {
    "fail-over", 0, "PCT", "Exit with 1 if the total grew by more than PCT percent", set_fail_over};

const ms_command ms_diff_command = {
    .name = "diff",
    .operand = "recording",
    .synopsis = "OLD NEW",
    .purpose = "Show how instruction counts changed between two recordings",
    .help = "The report goes to stdout. Record both with 'count --repeatable --save'.\n"
            "\n"
            "Examples:\n"
            "  moonscope diff main.mscope branch.mscope\n"
            "  moonscope diff --fail-over 2 -o diff.json main.mscope branch.mscope\n",
    .options = {&ms_output_option, &ms_format_option, &ms_top_option, &fail_over_option},
    .formats = {"text", "json", "html"},
    .run = diff,
};
