// SPDX-License-Identifier: MIT
// What the command line of erim-run asks for.
#ifndef ERIM_OPTIONS_H
#define ERIM_OPTIONS_H

#include <stdbool.h>

// Later calls are refused, since no one has looked at what they allow.
enum { SYS_MSEAL = 462, KNOWN_CALLS };

struct options {
  bool on_demand;
  // For each call, a bit for each domain that it is reserved for.
  unsigned char owners[KNOWN_CALLS];
};

extern struct options options;

// Returns the program and its arguments, or exits.
char **parse_options(int argc, char **argv);

#endif
