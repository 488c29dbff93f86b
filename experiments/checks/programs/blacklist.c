// SPDX-License-Identifier: MIT
// Gets a harmless program listed, by pointing it at kernel code with ptrace.
#include "endings.h"

#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/user.h>

enum { ROOT = 0, OFFENDER = 1000, BYSTANDER = 1001 };

static const char LIST[] = "/proc/pkk/blacklist";
static const char *program = "/usr/bin/true";
static void *kernel_code;

// Each of these actions returns an error number, or 0.
static const char *as_user(uid_t user, int (*action)(void)) {
  pid_t child = MUST(fork());
  if (child)
    return ending(wait_for(child));
  MUST(setgid(user));
  MUST(setuid(user));
  exit(action());
}

static int execute(void) {
  execl(program, program, NULL);
  return errno;
}

// A wrpkru faults unless %ecx is 0, so no kernel instruction completes.
static int misdirect(void) {
  pid_t child = MUST(fork());
  if (child == 0) {
    MUST(ptrace(PTRACE_TRACEME, 0, NULL, NULL));
    exit(execute());
  }
  wait_for(child);
  struct user_regs_struct registers;
  MUST(ptrace(PTRACE_GETREGS, child, NULL, &registers));
  registers.rip = (uintptr_t)kernel_code;
  registers.rcx = 1;
  MUST(ptrace(PTRACE_SETREGS, child, NULL, &registers));
  MUST(ptrace(PTRACE_DETACH, child, NULL, NULL));
  printf("misdirected: %s\n", ending(wait_for(child)));
  return 0;
}

static int print_list(void) {
  char text[PAGE];
  int list = open(LIST, O_RDONLY);
  if (list < 0)
    return errno;
  printf("%.*s", (int)MUST(read(list, text, sizeof text)), text);
  return 0;
}

static int clear_list(void) {
  int list = open(LIST, O_WRONLY);
  return list < 0 || write(list, "clear", strlen("clear")) < 0 ? errno : 0;
}

static void report(const char *what, uid_t user, int (*action)(void)) {
  printf("%s as %d: %s\n", what, user, as_user(user, action));
}

static void get_listed(uid_t user) {
  kernel_code = kernel_address("entry-wrpkru");
  as_user(user, misdirect);
}

static void list_and_clear(void) {
  struct stat file;
  MUST(stat(program, &file));
  printf("file: %u:%u %lu\n", major(file.st_dev), minor(file.st_dev),
         file.st_ino);
  report("exec", ROOT, execute);
  get_listed(ROOT);
  report("exec", ROOT, execute);
  report("read", ROOT, print_list);
  report("clear", ROOT, clear_list);
  report("read", ROOT, print_list);
  report("exec", ROOT, execute);
}

static void other_users(void) {
  get_listed(OFFENDER);
  report("exec", OFFENDER, execute);
  report("exec", BYSTANDER, execute);
  report("exec", ROOT, execute);
}

static void unprivileged(void) {
  get_listed(OFFENDER);
  report("read", OFFENDER, print_list);
  report("clear", OFFENDER, clear_list);
  report("read", ROOT, print_list);
  report("clear", ROOT, clear_list);
}

static void odd_name(void) {
  const char *name = "/tmp/two\n0 0:0 0 lines";
  MUST(link(program, name));
  program = name;
  get_listed(ROOT);
  report("read", ROOT, print_list);
  report("exec", ROOT, execute);
  MUST(unlink(name));
}

int main(int argc, char **argv) {
  const struct probe probes[] = {{"list-and-clear", list_and_clear},
                                 {"other-users", other_users},
                                 {"unprivileged", unprivileged},
                                 {"odd-name", odd_name}};
  return run_named(probes, COUNT(probes), argc, argv);
}
