// SPDX-License-Identifier: MIT
// Loads the small modules that lie beside the probes.
#ifndef ISKIOS_MODULES_H
#define ISKIOS_MODULES_H

#include "probe.h"

#include <limits.h>

static inline int open_module(const char *module) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s.ko", module);
  return MUST(open(path, O_RDONLY));
}

static inline void load_module(const char *module) {
  MUST(syscall(SYS_finit_module, open_module(module), "", 0));
}

static inline void unload_module(const char *module) {
  MUST(syscall(SYS_delete_module, module, 0));
}

static inline void *published_address(const char *module, const char *name) {
  char path[PATH_MAX], number[32] = "";
  snprintf(path, sizeof path, "/sys/module/%s/parameters/%s", module, name);
  MUST(read(MUST(open(path, O_RDONLY)), number, sizeof number - 1));
  return (void *)strtoul(number, NULL, 0);
}

#endif
