// SPDX-License-Identifier: MIT
// A Node.js add-on with SQLite's speedtest1, and a probe of SQLite's rights.
#include "../timing.h"
#include "sqlite.h"

#include <dlfcn.h>
#include <node/node_api.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define main speedtest1
#include "speedtest1.c"
#undef main

static const char *setup;

// speedtest1 asks the time just before each test, and just after it.
static int mark_test(sqlite3_vfs *system, sqlite3_int64 *milliseconds) {
  (void)system;
  static struct span span;
  static bool is_running;
  *milliseconds = 0;
  if ((is_running = !is_running)) {
    span = (struct span){0};
    begin(&span);
  } else {
    end(&span);
    char row[16];
    sprintf(row, "%d", iTestNumber);
    report(row, setup, 1, span);
  }
  return SQLITE_OK;
}

sqlite3_vfs *sqlite3_vfs_find(const char *name) {
  (void)name;
  static sqlite3_vfs clock = {.iVersion = 2, .xCurrentTimeInt64 = mark_test};
  return &clock;
}

static napi_value first_argument(napi_env env, napi_callback_info call) {
  napi_value argument;
  napi_get_cb_info(env, call, &(size_t){1}, &argument, NULL, NULL);
  return argument;
}

static napi_value load(napi_env env, napi_callback_info call) {
  bool is_confined = false;
  napi_get_value_bool(env, first_argument(env, call), &is_confined);
  setup = is_confined ? "erim" : "native";
  const char *problem = load_sqlite(is_confined);
  if (problem)
    napi_throw_error(env, NULL, problem);
  return NULL;
}

static napi_value speedtest(napi_env env, napi_callback_info call) {
  char options[128] = "", *words[16] = {"speedtest1"};
  napi_get_value_string_utf8(env, first_argument(env, call), options,
                             sizeof options, NULL);
  int count = 1;
  while (count < 15 &&
         (words[count] = strtok(count == 1 ? options : NULL, " ")))
    count++;
  if (speedtest1(count, words))
    napi_throw_error(env, NULL, "speedtest1 failed");
  fflush(stdout);
  return NULL;
}

static void on_fault(int signal, siginfo_t *info, void *context) {
  (void)signal, (void)context;
  _exit(write(STDOUT_FILENO, info->si_code == SEGV_PKUERR ? "key\n" : "map\n",
              4) != 4);
}

// SQLite itself is told to leave a result in a buffer of JavaScript's.
static napi_value write_to(napi_env env, napi_callback_info call) {
  static char stack[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  sigaction(SIGSEGV,
            &(struct sigaction){.sa_sigaction = on_fault,
                                .sa_flags = SA_SIGINFO | SA_ONSTACK},
            NULL);
  void *bytes;
  size_t size = 0;
  napi_get_buffer_info(env, first_argument(env, call), &bytes, &size);
  AS_SQLITE(dlsym(dlopen("libsqlite3.so.0", RTLD_NOW), "sqlite3_snprintf"),
            size, bytes, "SQLite");
  return NULL;
}

NAPI_MODULE_INIT() {
  const napi_property_descriptor FUNCTIONS[] = {
      {.utf8name = "load", .method = load},
      {.utf8name = "speedtest", .method = speedtest},
      {.utf8name = "writeTo", .method = write_to}};
  napi_define_properties(env, exports, 3, FUNCTIONS);
  return exports;
}
