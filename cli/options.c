#include <ctype.h>
#include <popt.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "cli/message.h"

enum { OUTPUT = 1, FORMAT, SAVE, TOP, ANNOTATE, HELP };
enum { GO_ON = -1 }; // In place of an exit status.

static const struct poptOption option_table[] = {
    {"output", 'o', POPT_ARG_STRING, NULL, OUTPUT, "Write the report to FILE, or - for stdout",
     "FILE"},
    {"format", 0, POPT_ARG_STRING, NULL, FORMAT, "text or json; by default -o's ending decides",
     "NAME"},
    {"save", 0, POPT_ARG_STRING, NULL, SAVE, "Keep the recording in FILE (.mscope)", "FILE"},
    {"top", 0, POPT_ARG_STRING, NULL, TOP, "Show N rows in each table, or with 0, all", "N"},
    {"annotate", 0, POPT_ARG_NONE, NULL, ANNOTATE, "Also list the source and bytecode, with counts",
     NULL},
    {"help", 'h', POPT_ARG_NONE, NULL, HELP, "Show this help", NULL},
    POPT_TABLEEND,
};

static int print_help(const ms_command *command, poptContext context) {
  char usage[128];
  snprintf(usage, sizeof usage, "moonscope %s [options] %s\n%s.\n", command->name,
           command->synopsis, command->purpose);
  poptSetOtherOptionHelp(context, usage);
  poptPrintHelp(context, stdout, 0);
  printf("\n%s", command->help);
  return ms_finish_printing();
}

static int set_path(char **path, const char *value) {
  free(*path);
  *path = strdup(strcmp(value, "-") == 0 ? "/dev/stdout" : value);
  if (*path) return GO_ON;
  ms_complain("%m");
  return EXIT_FAILURE;
}

static int set_format(ms_options *options, const char *name) {
  options->format = ms_format_named(name);
  if (options->format) return GO_ON;
  char choices[128] = "";
  for (const ms_format *format = ms_formats; format->name; format++) {
    size_t used = strlen(choices);
    snprintf(choices + used, sizeof choices - used, "%s%s", used ? ", " : "", format->name);
  }
  ms_complain("unknown format '%s'; the formats are %s", name, choices);
  return MS_EXIT_USAGE;
}

static int set_top(ms_options *options, const char *number) {
  char *end;
  options->top = strtoul(number, &end, 10) ?: SIZE_MAX;
  if (isdigit((unsigned char)*number) && *end == '\0') return GO_ON;
  ms_complain("--top takes a number of rows, not '%s'", number);
  return MS_EXIT_USAGE;
}

static int set_option(ms_options *options, int option, const char *value) {
  switch (option) {
  case OUTPUT: return set_path(&options->output, value);
  case SAVE: return set_path(&options->save, value);
  case FORMAT: return set_format(options, value);
  case TOP: return set_top(options, value);
  default: options->annotate = true; return GO_ON;
  }
}

static int read_options(const ms_command *command, poptContext context, ms_options *options) {
  int option;
  while ((option = poptGetNextOpt(context)) > 0) {
    if (option == HELP) return print_help(command, context);
    char *value = poptGetOptArg(context);
    int status = set_option(options, option, value ? value : "");
    free(value);
    if (status != GO_ON) return status;
  }
  if (option == -1) return GO_ON;
  ms_complain("%s: %s; see 'moonscope %s --help'", poptBadOption(context, POPT_BADOPTION_NOALIAS),
              poptStrerror(option), command->name);
  return MS_EXIT_USAGE;
}

static int complete_options(const ms_command *command, poptContext context, ms_options *options) {
  options->operands = poptGetArgs(context);
  if (!options->operands) {
    ms_complain("no %s given; see 'moonscope %s --help'", command->operand, command->name);
    return MS_EXIT_USAGE;
  }
  if (!options->format) options->format = ms_format_for_path(options->output ?: "");
  if (options->annotate && !options->format->can_annotate) {
    ms_complain("--annotate does not apply to the %s format", options->format->name);
    return MS_EXIT_USAGE;
  }
  return GO_ON;
}

int ms_run_command(const ms_command *command, int argc, const char **argv) {
  unsigned flags = POPT_CONTEXT_KEEP_FIRST | POPT_CONTEXT_NO_EXEC;
  if (command->runs_program) flags |= POPT_CONTEXT_POSIXMEHARDER;
  poptContext context = poptGetContext(NULL, argc - 1, argv + 1, option_table, flags);
  if (!context) {
    ms_complain("%m");
    return EXIT_FAILURE;
  }
  ms_options options = {0};
  int status = read_options(command, context, &options);
  if (status == GO_ON) status = complete_options(command, context, &options);
  if (status == GO_ON) status = command->run(&options);
  free(options.output);
  free(options.save);
  poptFreeContext(context);
  return status;
}
