// SPDX-License-Identifier: MIT
// SQLite's heap. That of the C library is Node.js's, and closed to it.
#ifndef NODE_HEAP_H
#define NODE_HEAP_H

#include <sqlite3.h>
#include <stddef.h>

// All its state lies in these bytes, which must be zeros.
const sqlite3_mem_methods *heap_in(void *start, size_t size);

#endif
