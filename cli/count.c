// `moonscope count`
#include "cli/command.h"
#include "cli/measure.h"
#include "recording/file.h"

static int count(const ms_options *options) {
  return ms_measure_program(options, MS_COUNTER_KINDS);
}

const ms_command ms_count_command = {
    .name = "count",
    .operand = "script",
    .synopsis = MS_PROGRAM_SYNOPSIS,
    .purpose = "Count a program's instructions, operands and registers",
    .help = MS_PROGRAM_HELP "\n"
                            "Examples:\n"
                            "  moonscope count --top 5 script.lua input.txt\n"
                            "  moonscope count --repeatable --save run.mscope -- make test\n",
    .runs_program = true,
    .options = {&ms_output_option, &ms_format_option, &ms_save_option, &ms_top_option,
                &ms_annotate_option, &ms_repeatable_option},
    .formats = {"text", "json", "html", "callgrind"},
    .run = count,
};
