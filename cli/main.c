#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "cli/message.h"

static const ms_command *const commands[] = {
    &ms_count_command,    &ms_cover_command,  &ms_profile_command, &ms_trace_command,
    &ms_overhead_command, &ms_report_command, &ms_diff_command,    NULL};

static int print_help(void) {
  puts("Usage: moonscope COMMAND [options] ...\n"
       "Measure exactly what a Lua 5.4 program does.\n"
       "\n"
       "Commands:");
  for (const ms_command *const *command = commands; *command; command++)
    printf("  %-10s%s\n", (*command)->name, (*command)->purpose);
  puts("\n"
       "Options:\n"
       "  -h, --help     Show this help, or after a command, its own\n"
       "      --version  Show the versions of Moonscope and Lua\n"
       "\n"
       "Examples:\n"
       "  moonscope count script.lua\n"
       "  moonscope cover -- busted");
  return ms_finish_printing();
}

static int print_version(void) {
  puts("moonscope " MS_VERSION " (Lua " MS_LUA_RELEASE ")");
  return ms_finish_printing();
}

int main(int argc, const char **argv) {
  setlinebuf(stderr); // Each message is one write, so other processes' cannot split it.
  setlocale(LC_CTYPE, "");
  if (argc < 2) {
    ms_complain("no command given; try 'moonscope count SCRIPT' or 'moonscope --help'");
    return MS_EXIT_USAGE;
  }
  const char *word = argv[1];
  for (const ms_command *const *command = commands; *command; command++)
    if (strcmp(word, (*command)->name) == 0) return ms_run_command(*command, argc - 1, argv + 1);
  if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) return print_help();
  if (strcmp(word, "--version") == 0) return print_version();
  ms_complain("unknown %s '%s'; see 'moonscope --help'", *word == '-' ? "option" : "command", word);
  return MS_EXIT_USAGE;
}
