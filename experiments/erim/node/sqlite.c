// SPDX-License-Identifier: MIT
// The functions of SQLite that speedtest1 needs, each behind a gate. The add-on
// is not linked against the library, so no call can go round them.
#include "sqlite.h"

#include "heap.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>

// clang-format off
#define FUNCTIONS(X)                                                           \
  X(bind_int) X(bind_int64) X(bind_text) X(close) X(column_blob)               \
  X(column_bytes) X(column_count) X(column_text) X(column_type) X(config)      \
  X(create_function) X(errmsg) X(exec) X(finalize) X(free) X(initialize)       \
  X(libversion) X(libversion_number) X(open_v2) X(prepare_v2) X(randomness)    \
  X(reset) X(sourceid) X(step) X(stricmp) X(vmprintf) X(vsnprintf)
// clang-format on

#define FIELD(name) typeof(sqlite3_##name) *name;
static struct {
  FUNCTIONS(FIELD)
} real;

bool sqlite_is_confined;

enum { PAGE = 4096 };

// SQLite cannot write to its caller's variables, so a result passes through
// here.
static void **result;

const char *load_sqlite(bool is_confined) {
  enum { SIZE = 1 << 30 };
  void *library = dlopen("libsqlite3.so.0", RTLD_NOW);
#define FIND(name)                                                             \
  if (!library || !(real.name = dlsym(library, "sqlite3_" #name)))             \
    return dlerror();
  FUNCTIONS(FIND)
  result = mmap(NULL, SIZE, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (result == MAP_FAILED)
    return "there is no memory for SQLite's heap";
  if (real.config(SQLITE_CONFIG_SINGLETHREAD) ||
      real.config(SQLITE_CONFIG_MALLOC,
                  heap_in((char *)result + PAGE, SIZE - PAGE)))
    return "SQLite is in use already";
  // It opens a file for its seed, and the C library's open() writes to the
  // thread's own memory.
  real.randomness(1, result);
  void (*release_key)(void) = dlsym(RTLD_DEFAULT, "release_held_key");
  if (release_key)
    release_key();
  if (is_confined &&
      (erim_create_confinement() || erim_confine_library(real.step) ||
       erim_confine_pages(result, SIZE)))
    return erim_error();
  sqlite_is_confined = is_confined;
  return NULL;
}

#define WRAP(type, name, parameters, ...)                                      \
  type sqlite3_##name parameters {                                             \
    return (type)AS_SQLITE(real.name, __VA_ARGS__);                            \
  }

typedef sqlite3_stmt *statement;
WRAP(int, bind_int, (statement s, int at, int value), s, at, value)
WRAP(int, bind_int64, (statement s, int at, sqlite3_int64 value), s, at, value)
WRAP(int, bind_text,
     (statement s, int at, const char *text, int size, void (*end)(void *)), s,
     at, text, size, end)
WRAP(int, close, (sqlite3 * database), database)
WRAP(const void *, column_blob, (statement s, int at), s, at)
WRAP(int, column_bytes, (statement s, int at), s, at)
WRAP(int, column_count, (statement s), s)
WRAP(const unsigned char *, column_text, (statement s, int at), s, at)
WRAP(int, column_type, (statement s, int at), s, at)
WRAP(const char *, errmsg, (sqlite3 * database), database)
WRAP(int, finalize, (statement s), s)
WRAP(int, initialize, (void), 0)
WRAP(const char *, libversion, (void), 0)
WRAP(int, libversion_number, (void), 0)
WRAP(int, reset, (statement s), s)
WRAP(const char *, sourceid, (void), 0)
WRAP(int, step, (statement s), s)
WRAP(int, stricmp, (const char *one, const char *other), one, other)

void sqlite3_free(void *block) { AS_SQLITE(real.free, block); }

static int deliver(int status, void *to) {
  if (to)
    *(void **)to = *result;
  return status;
}

int sqlite3_open_v2(const char *name, sqlite3 **database, int flags,
                    const char *system) {
  return deliver(AS_SQLITE(real.open_v2, name, result, flags, system),
                 database);
}

int sqlite3_prepare_v2(sqlite3 *database, const char *text, int size,
                       statement *prepared, const char **rest) {
  if (rest)
    return SQLITE_MISUSE;
  return deliver(AS_SQLITE(real.prepare_v2, database, text, size, result),
                 prepared);
}

// A callback has SQLite's rights, here and below.
int sqlite3_exec(sqlite3 *database, const char *text,
                 int (*callback)(void *, int, char **, char **), void *context,
                 char **error) {
  return deliver(AS_SQLITE(real.exec, database, text, callback, context,
                           error ? result : NULL),
                 error);
}

typedef void sql_function(sqlite3_context *, int, sqlite3_value **);

struct definition {
  const char *name;
  int count, encoding;
  void *context;
  sql_function *call, *step;
  void (*end)(sqlite3_context *);
};

static int define(sqlite3 *database, const struct definition *new) {
  return real.create_function(database, new->name, new->count, new->encoding,
                              new->context, new->call, new->step, new->end);
}

int sqlite3_create_function(sqlite3 *database, const char *name, int count,
                            int encoding, void *context, sql_function *call,
                            sql_function *step,
                            void (*end)(sqlite3_context *)) {
  struct definition new = {name, count, encoding, context, call, step, end};
  return AS_SQLITE(define, database, &new);
}

// Reading a list of arguments changes it. With `room`, the text is in `result`.
static char *format_copy(const char *format, va_list theirs, int room) {
  va_list own;
  va_copy(own, theirs);
  char *text = room ? real.vsnprintf(room, (char *)result, format, own)
                    : real.vmprintf(format, own);
  va_end(own);
  return text;
}

char *sqlite3_vmprintf(const char *format, va_list arguments) {
  return (char *)AS_SQLITE(format_copy, format, arguments);
}

char *sqlite3_mprintf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = sqlite3_vmprintf(format, arguments);
  va_end(arguments);
  return text;
}

char *sqlite3_snprintf(int room, char *text, const char *format, ...) {
  if (room <= 0)
    return text;
  room = room < PAGE ? room : PAGE;
  va_list arguments;
  va_start(arguments, format);
  AS_SQLITE(format_copy, format, arguments, room);
  va_end(arguments);
  size_t length = strnlen((char *)result, room - 1);
  text[length] = 0;
  return memcpy(text, result, length);
}
