#include "cli/command.h"

#include <popt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/message.h"
#include "cli/progress.h"

enum { HELP = MS_MAX_OPTIONS + 1 }; // popt knows any other option by its index plus 1.
enum { GO_ON = -1 };                // In place of an exit status.

typedef struct parser {
  const ms_command *command;
  struct poptOption table[MS_MAX_OPTIONS + 1];
  char formats[128], format_help[192];
  poptContext context;
  ms_options options;
} parser;

static void describe_options(parser *p) {
  for (const char *const *name = p->command->formats; *name; name++) {
    size_t used = strlen(p->formats);
    snprintf(p->formats + used, sizeof p->formats - used, "%s%s", used ? ", " : "", *name);
  }
  snprintf(p->format_help, sizeof p->format_help, "One of %s; by default -o's ending decides",
           p->formats);
  int count = 0;
  for (const ms_option *option; (option = p->command->options[count]); count++)
    p->table[count] = (struct poptOption){
        .longName = option->name,
        .shortName = option->letter,
        .argInfo = option->value_name ? POPT_ARG_STRING : POPT_ARG_NONE,
        .val = count + 1,
        .descrip = option->help ?: p->format_help,
        .argDescrip = option->value_name,
    };
  p->table[count] = (struct poptOption){"help", 'h', .val = HELP, .descrip = "Show this help"};
}

static int print_help(parser *p) {
  char usage[256];
  snprintf(usage, sizeof usage, "moonscope %s [options] %s\n%s.\n", p->command->name,
           p->command->synopsis, p->command->purpose);
  poptSetOtherOptionHelp(p->context, usage);
  poptPrintHelp(p->context, stdout, 0);
  printf("\n%s", p->command->help);
  return ms_finish_printing();
}

static int set_option(parser *p, const ms_option *option) {
  char *given = poptGetOptArg(p->context);
  const char *value = ms_arena_copy(&p->options.arena, given, given ? strlen(given) : 0);
  free(given);
  if (value) return option->set(&p->options, value) ? GO_ON : MS_EXIT_USAGE;
  ms_complain("%m");
  return EXIT_FAILURE;
}

static int read_options(parser *p) {
  int found;
  while ((found = poptGetNextOpt(p->context)) > 0) {
    int status = found == HELP ? print_help(p) : set_option(p, p->command->options[found - 1]);
    if (status != GO_ON) return status;
  }
  if (found == -1) return GO_ON;
  ms_complain("%s: %s; see 'moonscope %s --help'",
              poptBadOption(p->context, POPT_BADOPTION_NOALIAS), poptStrerror(found),
              p->command->name);
  return MS_EXIT_USAGE;
}

static int read_operands(parser *p, int argc, const char **argv) {
  const char **operands = p->options.operands = poptGetArgs(p->context);
  if (!operands) {
    ms_complain("no %s given; see 'moonscope %s --help'", p->command->operand, p->command->name);
    return MS_EXIT_USAGE;
  }
  while (*operands++) argc--;
  p->options.is_any_command = p->command->runs_program && strcmp(argv[argc - 1], "--") == 0;
  return GO_ON;
}

static int choose_format(parser *p) {
  ms_options *options = &p->options;
  const char *name = options->format_name ?: ms_format_for_path(options->output ?: "")->name;
  for (const char *const *choice = p->command->formats; *choice; choice++)
    if (strcmp(*choice, name) == 0) options->format = ms_format_named(name);
  if (!options->format) {
    ms_complain("%s has no format '%s'; the formats are %s", p->command->name, name, p->formats);
    return MS_EXIT_USAGE;
  }
  bool is_stdout =
      options->output ? strcmp(options->output, "/dev/stdout") == 0 : !p->command->runs_program;
  if (options->format->is_binary && (is_stdout ? isatty(STDOUT_FILENO) : !options->output)) {
    ms_complain("the %s format is not text; name a file with -o", name);
    return MS_EXIT_USAGE;
  }
  if (options->annotate && !options->format->can_annotate) {
    ms_complain("--annotate does not apply to the %s format", name);
    return MS_EXIT_USAGE;
  }
  return GO_ON;
}

int ms_run_command(const ms_command *command, int argc, const char **argv) {
  parser p = {.command = command};
  describe_options(&p);
  unsigned flags = POPT_CONTEXT_KEEP_FIRST | POPT_CONTEXT_NO_EXEC;
  if (command->runs_program) flags |= POPT_CONTEXT_POSIXMEHARDER;
  p.context = poptGetContext(NULL, argc - 1, argv + 1, p.table, flags);
  if (!p.context) {
    ms_complain("%m");
    return EXIT_FAILURE;
  }
  int status = read_options(&p);
  if (status == GO_ON) status = read_operands(&p, argc, argv);
  if (status == GO_ON) status = choose_format(&p);
  if (status == GO_ON) status = command->run(&p.options);
  ms_progress_end();
  ms_arena_free(&p.options.arena);
  poptFreeContext(p.context);
  return status;
}
