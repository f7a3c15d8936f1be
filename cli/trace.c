// `moonscope trace`
#include "cli/command.h"
#include "cli/measure.h"
#include "cli/message.h"
#include "include/moonscope.h"
#include "recording/durations.h"

static int trace(const ms_options *options) {
  return ms_measure_program(options, MS__KIND__KIND_TIMELINE);
}

static bool set_keep(ms_options *options, const char *value) {
  if (ms_parse_keep(value, &options->keep_over, &options->keep_percentile)) return true;
  ms_complain("--keep takes all, a duration such as 5ms, or a percentile such as p99, not '%s'",
              value);
  return false;
}

static bool set_capacity(ms_options *options, const char *value) {
  return ms_read_within("--capacity", value, MOONSCOPE_MIN_CAPACITY, MOONSCOPE_MAX_CAPACITY,
                        &options->capacity);
}

static bool set_min_duration(ms_options *options, const char *value) {
  if (ms_parse_duration(value, &options->min_duration)) return true;
  ms_complain("--min-duration takes a number and then ns, us, ms or s, not '%s'", value);
  return false;
}

static const ms_option keep_option = {
    "keep", 0, "WHAT", "Keep only outermost spans slower than, say, 5ms or p99", set_keep};
static const ms_option capacity_option = {
    "capacity", 0, "N", "Hold the last N events; by default 1048576", set_capacity};
static const ms_option min_duration_option = {
    "min-duration", 0, "TIME", "Leave out what is shorter than, say, 10us", set_min_duration};

const ms_command ms_trace_command = {
    .name = "trace",
    .operand = "script",
    .synopsis = MS_PROGRAM_SYNOPSIS,
    .purpose = "Record a timeline of a program's calls and spans",
    .help = MS_PROGRAM_HELP "\n"
                            "Examples:\n"
                            "  moonscope trace --min-duration 10us -o run.trace.json script.lua\n"
                            "  moonscope trace --keep p99 -- lua server.lua\n",
    .runs_program = true,
    .options = {&ms_output_option, &ms_format_option, &ms_save_option, &ms_top_option, &keep_option,
                &capacity_option, &min_duration_option},
    .formats = {"text", "json", "html", "chrome"},
    .run = trace,
};
