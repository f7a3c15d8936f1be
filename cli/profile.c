// `moonscope profile`
#include <signal.h>
#include <string.h>

#include "cli/command.h"
#include "cli/measure.h"
#include "cli/message.h"
#include "include/moonscope.h"

static int profile(const ms_options *options) {
  bool is_alloc = options->mode == MS__PROFILE_MODE__MODE_ALLOC;
  if (is_alloc && options->hz)
    ms_complain("--hz is for the modes cpu and wall; alloc takes --interval");
  else if (!is_alloc && options->interval)
    ms_complain("--interval is for --mode alloc; cpu and wall take --hz");
  else
    return ms_measure_program(options, MS__KIND__KIND_PROFILE);
  return MS_EXIT_USAGE;
}

static bool set_hz(ms_options *options, const char *value) {
  return ms_read_within("--hz", value, 1, MOONSCOPE_MAX_HZ, &options->hz);
}

static bool set_interval(ms_options *options, const char *value) {
  return ms_read_within("--interval", value, 1, MOONSCOPE_MAX_INTERVAL, &options->interval);
}

// The others report faults, control jobs, or are of use to the command or the profiler.
static bool set_toggle_signal(ms_options *options, const char *value) {
  static const int choices[] = {SIGUSR1, SIGUSR2, SIGHUP,   SIGINT, SIGQUIT, SIGTERM,
                                SIGALRM, SIGPROF, SIGWINCH, SIGPWR, 0};
  const char *name = strncasecmp(value, "SIG", 3) == 0 ? value + 3 : value;
  char names[128], *end = names;
  for (const int *choice = choices; *choice; choice++) {
    if (strcasecmp(name, sigabbrev_np(*choice)) == 0) {
      options->toggle_signal = *choice;
      return true;
    }
    end = stpcpy(stpcpy(end, end == names ? "" : ", "), sigabbrev_np(*choice));
  }
  bool is_uncatchable = strcasecmp(name, "KILL") == 0 || strcasecmp(name, "STOP") == 0;
  ms_complain("--toggle-signal takes one of %s, not '%s'%s", names, value,
              is_uncatchable ? ", which cannot be caught" : "");
  return false;
}

static const ms_option hz_option = {"hz", 0, "N", "Take N samples a second; by default 250",
                                    set_hz};
static const ms_option interval_option = {"interval", 0, "BYTES",
                                          "With alloc, the mean bytes per sample; by default 65536",
                                          set_interval};
static const ms_option toggle_option = {"toggle-signal", 0, "NAME",
                                        "Start idle; this signal starts, or stops and reports",
                                        set_toggle_signal};

const ms_command ms_profile_command = {
    .name = "profile",
    .operand = "script",
    .synopsis = MS_PROGRAM_SYNOPSIS,
    .purpose = "Sample where a program spends its time or allocates",
    .help = MS_PROGRAM_HELP "The default mode is cpu.\n"
                            "\n"
                            "Examples:\n"
                            "  moonscope profile script.lua\n"
                            "  moonscope profile --mode alloc -o heap.pb.gz -- busted\n"
                            "  moonscope profile --toggle-signal USR2 -o now.folded server.lua\n",
    .runs_program = true,
    .options = {&ms_output_option, &ms_format_option, &ms_save_option, &ms_top_option,
                &ms_mode_option, &hz_option, &interval_option, &toggle_option},
    .formats = {"text", "json", "html", "pprof", "folded"},
    .run = profile,
};
