// SPDX-License-Identifier: MIT
#include "error.h"

#include <erim.h>
#include <stdarg.h>
#include <stdio.h>

static _Thread_local char reason[256];

int erim_fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(reason, sizeof reason, format, arguments);
  va_end(arguments);
  return -1;
}

const char *erim_error(void) { return reason; }
