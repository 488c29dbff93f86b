// SPDX-License-Identifier: MIT
// The kernel's counts of what the scan does, for the whole system.
#ifndef ISKIOS_COUNTERS_H
#define ISKIOS_COUNTERS_H

#include "probe.h"

// Zero on a kernel without PKK.
static inline long scan_counter(const char *name) {
  char text[MESSAGE_SIZE] = "";
  int file = open("/proc/pkk/counters", O_RDONLY);
  if (file < 0 && errno == ENOENT)
    return 0;
  MUST(read(file, text, sizeof text - 1));
  close(file);
  const char *line = strstr(text, name);
  if (!line)
    errx(EXIT_FAILURE, "the kernel has no counter named %s", name);
  return atol(line + strlen(name));
}

#endif
