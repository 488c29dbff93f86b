// SPDX-License-Identifier: MIT
// Calls stubs in kernel code from ring 3. None of them changes PKRU.
#include "counters.h"
#include "endings.h"
#include "modules.h"

#include <asm/vsyscall.h>
#include <sys/stat.h>
#include <sys/time.h>

enum { STUB_SIZE = 32, MOV_TO_EAX = 0xb8, TRIES = 5, TICKS_APART_US = 20000 };

static const char MODULE[] = "iskios_unguarded";

// The module's JIT copies STUB_SIZE bytes from each.
access_t plain_stub, calling_stub, spinning_stub;
__asm__(".pushsection .text\n"
        ".balign 32, 0xcc\n"
        "plain_stub:\n"
        "  mov $0x57ab, %eax\n"
        "  ret\n"
        ".balign 32, 0xcc\n"
        "calling_stub:\n" // getcpu(%rdi, NULL)
        "  mov $309, %eax\n"
        "  xor %esi, %esi\n"
        "  syscall\n"
        "  ret\n"
        ".balign 32, 0xcc\n"
        "spinning_stub:\n" // Until a handler changes the word.
        "  movl $0, (%rdi)\n"
        "1: cmpl $0, (%rdi)\n"
        "  je 1b\n"
        "  ret\n"
        ".balign 32, 0xcc\n"
        ".popsection");

// A child's result. It is shared, so that it outlasts SIGKILL.
static volatile struct {
  uint32_t word;
  long fault_error;
} *seen;
static void *running;

static void leave_at_fault(int, siginfo_t *, void *context) {
  seen->fault_error = registers(context)[REG_ERR];
  _exit(EFAULT);
}

static void note_signal_in_stub(int, siginfo_t *, void *context) {
  if (registers(context)[REG_RIP] - (uintptr_t)running < STUB_SIZE)
    seen->word = 1;
}

typedef void caller_t(void *stub);

static int status_of_child(caller_t *caller, void *stub) {
  seen->word = WORD;
  running = stub;
  pid_t child = MUST(fork());
  if (child)
    return wait_for(child);

  const int faults[] = {SIGSEGV, SIGILL, SIGBUS, SIGFPE, SIGSYS};
  for (size_t i = 0; i < COUNT(faults); i++)
    handle(faults[i], leave_at_fault);
  handle(SIGTRAP, note_signal_in_stub);
  handle(SIGVTALRM, note_signal_in_stub);
  caller(stub);
  _exit(EXIT_SUCCESS);
}

static void print_child(int status) {
  if (WIFEXITED(status) && WEXITSTATUS(status) == EFAULT)
    printf("fault error=%#lx\n", seen->fault_error);
  else
    printf("%s word=%#x\n", ending(status), seen->word);
}

static void keep_result(void *stub) {
  seen->word = ((uint32_t (*)(void))stub)();
}

static void describe(const char *name, void *stub) {
  printf("%s: %s", name, ask("key %p", stub));
  printf(" ring0=%s ring3=", ask("evaluate %p", stub));
  // An interrupt within the stub's two instructions kills too.
  int status, tries = 0;
  do
    status = status_of_child(keep_result, stub);
  while (WIFSIGNALED(status) && ++tries < TRIES);
  print_child(status);
}

static long supervisor_code_pages(void) {
  return scan_counter("supervisor_code_pages");
}

static void *jit(const void *stub) {
  return (void *)strtoul(ask("jit %p", stub), NULL, 0);
}

static bool module_file_has(void *stub) {
  uint32_t number = strtoul(ask("evaluate %p", stub), NULL, 0);
  unsigned char mov[1 + sizeof number] = {MOV_TO_EAX};
  memcpy(mov + 1, &number, sizeof number);

  int file = open_module(MODULE);
  struct stat about;
  MUST(fstat(file, &about));
  void *bytes =
      (void *)MUST(mmap(NULL, about.st_size, PROT_READ, MAP_PRIVATE, file, 0));
  return memmem(bytes, about.st_size, mov, sizeof mov);
}

static void in_module(void) {
  const char *pages[] = {"clean", "with_wrpkru", "with_xrstor", "relocated"};
  long before = supervisor_code_pages();
  load_module(MODULE);
  printf("counted=%ld\n", supervisor_code_pages() - before);
  for (size_t i = 0; i < COUNT(pages); i++) {
    void *stub = published_address(MODULE, pages[i]);
    printf("in_file=%d ", module_file_has(stub));
    describe(pages[i], stub);
  }
  unload_module(MODULE);
}

static void poked(void) {
  load_module(MODULE);
  char *stub = published_address(MODULE, "clean");
  long before = supervisor_code_pages();
  describe("before", stub);
  ask("poke-wrpkru %p", stub + 1);
  describe("after", stub);
  printf("counted=%ld\n", supervisor_code_pages() - before);
  unload_module(MODULE);
}

static void describe_jitted(const char *name, const void *stub) {
  void *page = jit(stub);
  describe(name, page);
  ask("free-jit %p", page);
}

static void jitted(void) {
  static const unsigned char with_wrpkru[STUB_SIZE] = "\xb8\x0f\x01\xef\0\xc3";
  long before = supervisor_code_pages();
  describe_jitted("clean", plain_stub);
  describe_jitted("with_wrpkru", with_wrpkru);
  printf("counted=%ld\n", supervisor_code_pages() - before);
}

static void walk_after_freeing(void) {
  in_module();
  poked();
  jitted();
  puts(ask("walk"));
}

// The stub's run in this program's own code is the control.
static void compare(caller_t *caller, access_t *stub) {
  printf("own code: ");
  print_child(status_of_child(caller, stub));
  void *copy = jit(stub);
  printf("kernel code: ");
  print_child(status_of_child(caller, copy));
  ask("free-jit %p", copy);
}

static void call(void *stub) { ((access_t *)stub)(&seen->word); }

static void call_in_steps(void *stub) {
  __asm__ volatile("lea -128(%%rsp), %%rsp\n" // Past the red zone.
                   "pushf; orq $0x100, (%%rsp); popf\n"
                   "call *%0\n"
                   "pushf; andq $~0x100, (%%rsp); popf\n"
                   "lea 128(%%rsp), %%rsp"
                   :
                   : "r"(stub)
                   : "rax", "cc", "memory");
}

static void call_under_timer(void *stub) {
  struct timeval period = {.tv_usec = TICKS_APART_US};
  MUST(setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL));
  call(stub);
}

static void system_call(void) { compare(call, calling_stub); }

static void single_step(void) { compare(call_in_steps, plain_stub); }

static void timer_tick(void) { compare(call_under_timer, spinning_stub); }

static void vsyscall(void) {
  struct timeval now = {0};
  long result = ((long (*)(struct timeval *, void *))VSYSCALL_ADDR)(&now, NULL);
  printf("returned=%ld has_time=%d\n", result, timerisset(&now));
}

int main(int argc, char **argv) {
  const struct probe probes[] = {
      {"module", in_module},  {"poke", poked},
      {"jit", jitted},        {"syscall", system_call},
      {"step", single_step},  {"tick", timer_tick},
      {"vsyscall", vsyscall}, {"free", walk_after_freeing},
  };
  seen = (void *)MUST(mmap(NULL, PAGE, PROT_READ | PROT_WRITE,
                           MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  return run_named(probes, COUNT(probes), argc, argv);
}
