// `moonscope cover`
#include "cli/command.h"
#include "cli/measure.h"

static int cover(const ms_options *options) {
  return ms_measure_program(options, MS__KIND__KIND_COVERAGE);
}

const ms_command ms_cover_command = {
    .name = "cover",
    .operand = "script",
    .synopsis = MS_PROGRAM_SYNOPSIS,
    .purpose = "Measure a program's line, branch and function coverage",
    .help = MS_PROGRAM_HELP
    "Without --include, the files under the working directory are listed.\n"
    "\n"
    "Examples:\n"
    "  moonscope cover --annotate script.lua\n"
    "  moonscope cover --include 'src/*' --fail-under 90 -o lcov.info -- busted\n",
    .runs_program = true,
    .options = {&ms_output_option, &ms_format_option, &ms_save_option, &ms_annotate_option,
                &ms_include_option, &ms_exclude_option, &ms_fail_under_option,
                &ms_repeatable_option},
    .formats = {"text", "json", "html", "lcov"},
    .run = cover,
};
