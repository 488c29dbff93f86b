// program-32 ordinary: system calls by both ways in, signals, threads and keys.
// program-32 wrpkru|xrstor|short-xrstor: exits with 0 if that opens keys 0-7.
#define _GNU_SOURCE
#include <err.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

// Low enough for a 16-bit address.
enum { STATE = 0x8000, PAGE = 4096, PKRU_COMPONENT = 0x200 };

static volatile sig_atomic_t handled;

static void handle(int signal) { handled = signal; }

static void *raise_signal(void *unused) {
  raise(SIGUSR1);
  return unused;
}

static int ordinary(void) {
  long pid = SYS_getpid;
  __asm__ volatile("int $0x80" : "+a"(pid));
  if (pid != syscall(SYS_getpid))
    errx(1, "the two ways in disagree");

  pthread_t thread;
  signal(SIGUSR1, handle);
  if (pthread_create(&thread, NULL, raise_signal, NULL) ||
      pthread_join(thread, NULL) || handled != SIGUSR1)
    errx(1, "a thread missed its signal");

  int key = pkey_alloc(0, PKEY_DISABLE_WRITE);
  raise(SIGUSR1);
  if (key < 0 || pkey_get(key) != PKEY_DISABLE_WRITE)
    errx(1, "a signal lost the rights to key %d", key);
  return 0;
}

// The code then exits at once with the low half of PKRU, so that only a
// watchpoint can catch it, and not a timer tick.
static int open_keys(const char *instruction, size_t size, int eax) {
  // xor %ecx, %ecx; rdpkru; xor %ebx, %ebx; test %ax, %ax; setne %bl; exit
  static const char report[] = "\x31\xc9\x0f\x01\xee\x31\xdb\x66\x85\xc0"
                               "\x0f\x95\xc3\xb8\x01\0\0\0\xcd\x80";
  char *state = mmap((void *)STATE, 4 * PAGE, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  char *code = mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (state == MAP_FAILED || code == MAP_FAILED)
    err(2, "mmap");
  code += PAGE / 2;
  memcpy(mempcpy(code, instruction, size), report, sizeof(report));
  __asm__ volatile("jmp *%0"
                   :
                   : "D"(code), "a"(eax), "c"(0), "d"(0), "S"(state)
                   : "memory");
  return 2;
}

int main(int argc, char **argv) {
  const char *what = argc == 2 ? argv[1] : "";
  if (!strcmp(what, "wrpkru"))
    return open_keys("\x0f\x01\xef", 3, 0);
  if (!strcmp(what, "xrstor"))
    return open_keys("\x0f\xae\x2e", 3, PKRU_COMPONENT);
  // The same bytes after a prefix, which gives them a displacement.
  if (!strcmp(what, "short-xrstor"))
    return open_keys("\x67\x0f\xae\x2e\x00\x80", 6, PKRU_COMPONENT);
  return ordinary();
}
