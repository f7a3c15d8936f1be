// --help and --version, which Lua's own command line lacks.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/lua/interpreter.h"

static const char help[] =
    "Usage: moonscope-lua [options] [SCRIPT [ARG...]]\n"
    "Run Lua 5.4, with the module 'moonscope' ready to require.\n"
    "\n"
    "  -e CODE        Run CODE\n"
    "  -i             Enter interactive mode after running SCRIPT\n"
    "  -l MODULE      Require MODULE into a global of that name; or use NAME=MODULE\n"
    "  -v             Show Lua's version\n"
    "  -E             Ignore LUA_INIT, LUA_PATH and LUA_CPATH\n"
    "  -W             Turn warnings on\n"
    "      --help     Show this help\n"
    "      --version  Show the versions of Moonscope and Lua\n"
    "\n"
    "Options end at --. A SCRIPT of - is read from stdin.\n"
    "\n"
    "Examples:\n"
    "  moonscope-lua script.lua input.txt\n"
    "  moonscope-lua -l ms=moonscope -e 'print((ms.count(dofile, \"script.lua\")))'\n";

static _Noreturn void answer(const char *text) {
  if (fputs(text, stdout) != EOF && fflush(stdout) == 0) exit(EXIT_SUCCESS);
  perror("moonscope-lua: cannot write to stdout");
  exit(EXIT_FAILURE);
}

void ms_answer_long_option(int argc, char **argv) {
  // Standing in as `lua`, it must refuse what Lua refuses.
  if (argc < 2 || strcmp(basename(argv[0]), "moonscope-lua") != 0) return;
  if (strcmp(argv[1], "--help") == 0) answer(help);
  if (strcmp(argv[1], "--version") == 0) answer("moonscope-lua " MS_VERSION " (" LUA_RELEASE ")\n");
}
