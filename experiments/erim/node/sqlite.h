// SPDX-License-Identifier: MIT
// Debian's libsqlite3, for code that sees only the functions of sqlite.c.
#ifndef NODE_SQLITE_H
#define NODE_SQLITE_H

#include <erim/confine.h>

// Returns NULL, or why it cannot. Without confinement, all else is the same.
const char *load_sqlite(bool is_confined);

// Runs a function with SQLite's rights.
#define AS_SQLITE(function, ...)                                               \
  AS_SQLITE_WITH(function, __VA_ARGS__, 0, 0, 0, 0, 0)
#define AS_SQLITE_WITH(function, a, b, c, d, e, ...)                           \
  as_sqlite((long)(a), (long)(b), (long)(c), (long)(d), (long)(e),             \
            (erim_function *)(void *)(function))

extern bool sqlite_is_confined;

static inline long as_sqlite(long a, long b, long c, long d, long e,
                             erim_function *function) {
  return sqlite_is_confined ? erim_call_confined(a, b, c, d, e, function)
                            : function(a, b, c, d, e);
}

#endif
