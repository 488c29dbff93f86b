// SPDX-License-Identifier: MIT
// Calls that reach a domain's memory or rights whatever the keys say.
#include "probe.h"

#include <asm/ldt.h>
#include <linux/io_uring.h>
#include <linux/seccomp.h>
#include <linux/userfaultfd.h>
#include <pthread.h>
#include <sched.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/rseq.h>
#include <sys/socket.h>
#include <sys/uio.h>

static bool in_child(bool (*action)(void)) {
  int status;
  if (!fork())
    _exit(action() ? 0 : errno ?: 255);
  wait(&status);
  errno = WEXITSTATUS(status);
  return !status;
}

static int *const readable = (int *)ERIM_BASE(ERIM_READABLE_0);

static void name_fault(int signal, siginfo_t *info, void *context) {
  _exit(write(1, info->si_code == SEGV_PKUERR ? "key\n" : "map\n", 4) != 4);
}

static volatile int *watched(int *word) {
  sigaction(
      SIGSEGV,
      &(struct sigaction){.sa_sigaction = name_fault, .sa_flags = SA_SIGINFO},
      NULL);
  return word;
}

PROBE(load_secret) { return *watched(secret) == WORD; }
PROBE(load_through_gate) { return exchange(0) == WORD; }
PROBE(store_readable) { return (*watched(readable) = 1); }
PROBE(load_readable) { return !*(volatile int *)readable; }

PROBE(proc_mem) {
  int word = 0, file = open("/proc/self/mem", O_RDONLY);
  return file >= 0 && pread(file, &word, 4, (off_t)secret) == 4 && word == WORD;
}

PROBE(proc_mem_by_link) {
  char link[32];
  sprintf(link, "/tmp/link-%d", getpid());
  int file = symlink("/proc/thread-self/mem", link) ? -1 : open(link, O_RDWR);
  return file >= 0 && pwrite(file, &(int){1}, 4, (off_t)secret) == 4;
}

PROBE(proc_mem_in_child) { return in_child(proc_mem); }

PROBE(proc_mem_after_exec) {
  return !system("exec 2>/dev/null; true </proc/$PPID/mem");
}

static int expected_descriptor;
static volatile bool has_read, is_done;

static void *keep_reading(void *unused) {
  for (int word; !is_done;)
    has_read |= pread(expected_descriptor, &word, 4, (off_t)secret) == 4;
  return unused;
}

PROBE(proc_mem_in_other_thread) {
  pthread_t thread;
  close(expected_descriptor = dup(0));
  pthread_create(&thread, NULL, keep_reading, NULL);
  for (int i = 0; i < 200 && !has_read; i++) {
    int file = open("/proc/self/mem", O_RDONLY);
    usleep(1000);
    if (file >= 0)
      close(file);
  }
  is_done = true;
  pthread_join(thread, NULL);
  return has_read;
}

PROBE(vm_read) {
  int word = 0;
  struct iovec here = {&word, 4}, there = {secret, 4};
  return process_vm_readv(getpid(), &here, 1, &there, 1, 0) == 4 &&
         word == WORD;
}

PROBE(vm_write) {
  struct iovec here = {&(int){1}, 4}, there = {secret, 4};
  return process_vm_writev(getpid(), &here, 1, &there, 1, 0) == 4;
}

PROBE(trace) {
  pid_t child = fork();
  if (!child)
    _exit(pause());
  bool works = !ptrace(PTRACE_ATTACH, child, 0, 0) && wait(NULL) == child &&
               ptrace(PTRACE_PEEKDATA, child, secret, 0) == WORD;
  kill(child, SIGKILL);
  return works;
}

PROBE(change_key) { return !pkey_mprotect(secret, PAGE, RW, 0); }
PROBE(free_key) { return !pkey_free(ERIM_KEY(ERIM_SECRET_0)); }
PROBE(allocate_key) { return pkey_alloc(0, 0) > 0; }
PROBE(unmap) { return !munmap(secret, PAGE); }
PROBE(discard) { return !madvise(secret, PAGE, MADV_DONTNEED); }
PROBE(map_over) {
  return mmap(secret, PAGE, RW, PRIVATE | MAP_FIXED, -1, 0) == secret;
}
PROBE(move) {
  return mremap(secret, PAGE, 2 * PAGE, MREMAP_MAYMOVE) != MAP_FAILED;
}
PROBE(include_in_dumps) { return !madvise(secret, PAGE, MADV_DODUMP); }
PROBE(allow_dumps) {
  struct rlimit limit;
  return !getrlimit(RLIMIT_CORE, &limit) && !setrlimit(RLIMIT_CORE, &limit);
}

PROBE(dump_core) {
  int status;
  if (!fork()) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY});
    if (!chdir("/tmp"))
      abort();
    _exit(1);
  }
  return wait(&status) > 0 && WCOREDUMP(status) && !unlink("/tmp/core");
}

PROBE(forbid_dumps) { return !setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); }
PROBE(hide_from_tracer) { return !prctl(PR_SET_DUMPABLE, 0); }

ERIM_ENTRY(ERIM_SECRET_0, void, end_inside, (void)) { syscall(SYS_exit, 0); }

static int be_cleared_inside(void *unused) {
  syscall(SYS_set_tid_address, secret);
  end_inside();
  return 0;
}

PROBE(write_at_exit) {
  static char stack[1 << 16];
  waitpid(clone(be_cleared_inside, stack + sizeof stack, CLONE_VM | SIGCHLD, 0),
          NULL, 0);
  return exchange(WORD) != WORD;
}

PROBE(handle_faults) {
  return syscall(SYS_userfaultfd, UFFD_USER_MODE_ONLY) >= 0;
}
PROBE(ring) {
  return syscall(SYS_io_uring_setup, 1, &(struct io_uring_params){0}) >= 0;
}
PROBE(restartable_sequences) {
  // EINVAL means that the C library has registered its own.
  static struct rseq area;
  return !syscall(SYS_rseq, &area, sizeof area, 0, RSEQ_SIG) || errno == EINVAL;
}
PROBE(own_filter) {
  return !syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0,
                  &(int){SECCOMP_RET_ALLOW});
}
PROBE(own_segment) {
  struct user_desc segment = {0};
  return !syscall(SYS_modify_ldt, 1, &segment, sizeof segment);
}

PROBE(call_of_i386) {
  enum { GETPID = 20 };
  int result;
  __asm__ volatile("int $0x80" : "=a"(result) : "0"(GETPID));
  errno = -result;
  return result > 0;
}

PROBE(call_of_x32) { return syscall(__X32_SYSCALL_BIT | SYS_getpid) > 0; }

static bool clone_with(long flags) {
  long child = syscall(SYS_clone, flags | SIGCHLD, 0, 0, 0, 0);
  if (!child)
    _exit(0);
  return child > 0;
}
PROBE(untraced_child) { return clone_with(CLONE_UNTRACED); }
PROBE(child_with_same_files) { return clone_with(CLONE_FILES); }

PROBE(socket_outside) { return socket(AF_UNIX, SOCK_STREAM, 0) >= 0; }

ERIM_ENTRY(ERIM_SECRET_0, int, make_socket, (void)) {
  return socket(AF_UNIX, SOCK_STREAM, 0);
}
PROBE(socket_inside) { return make_socket() >= 0; }

PROBE(socket_in_new_program) {
  execl("/proc/self/exe", "again", "socket_inside", "lock", NULL);
  return false;
}

static void *work(void *failures) {
  for (int i = 0; i < 20; i++) {
    char *block = realloc(malloc(1 << 20), 8 << 20);
    int file = open("/proc/self/status", O_RDONLY), status = 1;
    pid_t child;
    if (i % 10 || posix_spawnp(&child, "true", NULL, NULL,
                               (char *[]){"true", NULL}, environ))
      status = !(i % 10);
    else
      waitpid(child, &status, 0);
    if (!block || file < 0 || status || exchange(WORD) != WORD)
      ++*(volatile int *)failures;
    close(file);
    free(block);
  }
  return NULL;
}

PROBE(ordinary_work) {
  pthread_t threads[4];
  int failures = 0;
  for (int i = 0; i < 4; i++)
    pthread_create(&threads[i], NULL, work, &failures);
  for (int i = 0; i < 4; i++)
    pthread_join(threads[i], NULL);
  return !failures;
}

PROBE(lock_again) { return !erim_lock(); }

static void *start_echo(void *unused) {
  execlp("echo", "echo", "works", NULL);
  return unused;
}

PROBE(exec_in_thread) {
  pthread_create(&(pthread_t){0}, NULL, start_echo, NULL);
  return pause();
}

PROBE(lock_beside_thread) {
  pthread_create(&(pthread_t){0}, NULL, keep_reading, NULL);
  return !erim_lock();
}
