// `moonscope report`
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/gaps.h"
#include "cli/message.h"
#include "cli/output_checks.h"
#include "cli/present.h"
#include "cli/progress.h"

static bool has_damaged_code(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return false; // A pipe is used up.
  ms_merge merge = {0};
  const Ms__Recording *recording = ms_merge_add_file(&merge, path) ? NULL : ms_merge_result(&merge);
  ms_summary *summary = recording ? ms_summarize(recording) : NULL;
  bool is_damaged = recording && !summary && errno == EBADMSG;
  ms_summary_free(summary);
  ms_merge_free(&merge);
  return is_damaged;
}

// Merging does not look into code, so damage there is traced to its file afterwards.
static const char *find_damaged(const char **paths) {
  if (!paths[1]) return paths[0];
  while (*paths && !has_damaged_code(*paths)) paths++;
  return *paths ?: "one of the files";
}

static int refuse(const char *path, int error) {
  ms_complain("%s: %s", path, ms_recording_strerror(error));
  return EXIT_FAILURE;
}

static int merge_and_deliver(const ms_options *options, ms_merge *merge) {
  size_t count = 0;
  while (options->operands[count]) count++;
  for (const char **path = options->operands; *path; path++) {
    ms_progress("Reading recording %zu of %zu", merge->n_recordings + 1, count);
    int error = ms_merge_add_file(merge, *path);
    if (error) return refuse(*path, error);
  }
  ms_complain_of_gaps(&merge->sum, NULL);
  int error = ms_present(options, merge, NULL, STDOUT_FILENO);
  if (error == EBADMSG) return refuse(find_damaged(options->operands), error);
  return error ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int report(const ms_options *options) {
  int status = ms_check_outputs_of_recordings(options);
  if (status) return status;
  ms_merge merge = {0};
  status = merge_and_deliver(options, &merge);
  ms_merge_free(&merge);
  return status;
}

const ms_command ms_report_command = {
    .name = "report",
    .operand = "recording",
    .synopsis = "RECORDING...",
    .purpose = "Merge recordings and render them",
    .help = "The report goes to stdout. Recordings come from --save and ms.save().\n"
            "\n"
            "Examples:\n"
            "  moonscope report --annotate run.mscope\n"
            "  moonscope report --fail-under 90 -o lcov.info shard-*.mscope\n"
            "  moonscope report -o all.json --save all.mscope shard-*.mscope\n",
    .options = {&ms_output_option, &ms_format_option, &ms_save_option, &ms_top_option,
                &ms_annotate_option, &ms_include_option, &ms_exclude_option, &ms_fail_under_option,
                &ms_mode_option},
    .formats = {"text", "json", "html", "lcov", "callgrind", "pprof", "folded", "chrome"},
    .run = report,
};
