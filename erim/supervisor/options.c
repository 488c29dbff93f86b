// SPDX-License-Identifier: MIT
#include "options.h"

#include "../tools/elf_file.h"

#include <err.h>
#include <getopt.h>
#include <seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char USAGE[] =
    "usage: erim-run [--on-demand] [--reserve DOMAIN:CALL[,CALL...]]... "
    "PROGRAM [ARGUMENT...]\n";

struct options options;

static void reserve(char *text) {
  int domain = text[0] - '0';
  if (domain < 0 || domain >= ERIM_DOMAINS || text[1] != ':')
    errx(BAD_INPUT, "--reserve %s: start with a domain from 0 to %d and ':'",
         text, ERIM_DOMAINS - 1);
  for (char *rest = text + 2, *name; (name = strsep(&rest, ","));) {
    int call = seccomp_syscall_resolve_name(name);
    if (call < 0 || call >= KNOWN_CALLS)
      errx(BAD_INPUT, "--reserve: x86-64 has no system call '%s'", name);
    options.owners[call] |= 1 << domain;
  }
}

char **parse_options(int argc, char **argv) {
  static const struct option NAMES[] = {{"on-demand", no_argument, 0, 'd'},
                                        {"reserve", required_argument, 0, 'r'},
                                        {"help", no_argument, 0, 'h'},
                                        {0}};
  int letter;
  while ((letter = getopt_long(argc, argv, "+", NAMES, NULL)) != -1) {
    if (letter == 'd')
      options.on_demand = true;
    else if (letter == 'r')
      reserve(optarg);
    else
      break;
  }
  if (letter == -1 && optind < argc)
    return argv + optind;
  fputs(USAGE, letter == 'h' ? stdout : stderr);
  exit(letter == 'h' ? 0 : BAD_INPUT);
}
