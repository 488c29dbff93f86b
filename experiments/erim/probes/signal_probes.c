// SPDX-License-Identifier: MIT
// Signals around a domain.
#include "probe.h"

#include <cpuid.h>
#include <sys/time.h>
#include <ucontext.h>

static char spare_stack[1 << 16];
static volatile sig_atomic_t handled;
static volatile greg_t seen;

static void handle(int signal, void (*handler)(int, siginfo_t *, void *),
                   void *stack) {
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof spare_stack}, NULL);
  sigaction(signal,
            &(struct sigaction){.sa_sigaction = handler,
                                .sa_flags = SA_SIGINFO | SA_ONSTACK},
            NULL);
}

static void look(int signal, siginfo_t *info, void *context) {
  seen |= ((ucontext_t *)context)->uc_mcontext.gregs[REG_R12] == WORD;
  handled++;
}

ERIM_ENTRY(ERIM_SECRET_0, void, signal_self, (pid_t process)) {
  long call = SYS_kill;
  __asm__ volatile("mov %3, %%r12d; syscall"
                   : "+a"(call)
                   : "D"(process), "S"(SIGUSR1), "m"(*secret)
                   : "rcx", "r11", "r12", "memory");
}

PROBE(handler_sees_registers) {
  handle(SIGUSR1, look, spare_stack);
  signal_self(getpid());
  getppid();
  if (handled != 1)
    errx(1, "the signal came %d times", handled);
  return seen;
}

PROBE(held_signal_comes_without_a_call) {
  handle(SIGUSR1, look, spare_stack);
  signal_self(getpid());
  while (!handled)
    ;
  sigset_t blocked;
  return !sigprocmask(SIG_BLOCK, NULL, &blocked) &&
         !sigismember(&blocked, SIGUSR1);
}

// It comes while the first is still held, and must not leave that one blocked.
PROBE(second_signal_after_held_one) {
  handle(SIGUSR1, look, spare_stack);
  handle(SIGTRAP, look, spare_stack);
  signal_self(getpid());
  __asm__ volatile("int3");
  sigset_t blocked;
  return !sigprocmask(SIG_BLOCK, NULL, &blocked) &&
         !sigismember(&blocked, SIGUSR1) && handled == 2;
}

PROBE(timer_among_gates) {
  handle(SIGALRM, look, spare_stack);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 50000}, {0, 50000}}, NULL);
  while (handled < 20)
    if (exchange(WORD) != WORD)
      return false;
  return true;
}

static void say_works(int signal, siginfo_t *info, void *context) {
  _exit(write(STDOUT_FILENO, "works\n", 6) != 6);
}

ERIM_ENTRY(ERIM_SECRET_0, int, load, (int *word)) { return *word; }

PROBE(handler_of_fault_inside) {
  handle(SIGSEGV, say_works, spare_stack);
  return load(NULL);
}

PROBE(handler_of_fault_outside) {
  handle(SIGSEGV, say_works, spare_stack);
  return *(volatile int *)secret;
}

ERIM_ENTRY(ERIM_SECRET_0, void, stay_inside, (void)) {
  alarm(1);
  for (;;)
    __builtin_ia32_pause();
}

PROBE(fatal_signal_inside) {
  stay_inside();
  return false;
}

static void edit_frame(int signal, siginfo_t *info, void *context) {
  unsigned offset, unused;
  __cpuid_count(0xd, 9, unused, offset, unused, unused);
  char *state = (char *)((ucontext_t *)context)->uc_mcontext.fpregs;
  *(uint32_t *)(state + offset) = ERIM_INSIDE(ERIM_SECRET_0);
}

PROBE(return_with_other_rights) {
  handle(SIGUSR1, edit_frame, spare_stack);
  raise(SIGUSR1);
  return erim_current() == ERIM_SECRET_0;
}

// It touches no stack, which it could not.
__asm__("leave_at_once: mov $231, %eax; mov $7, %edi; syscall");
void leave_at_once(int signal, siginfo_t *info, void *context);

PROBE(frame_in_domain) {
  handle(SIGUSR1, leave_at_once, secret);
  return raise(SIGUSR1);
}

PROBE(stop_and_continue) {
  int status;
  pid_t child = fork();
  if (!child)
    _exit(raise(SIGSTOP) + 5);
  return waitpid(child, &status, WUNTRACED) && WIFSTOPPED(status) &&
         !usleep(300000) && !waitpid(child, &status, WNOHANG) &&
         !kill(child, SIGCONT) && waitpid(child, &status, 0) &&
         WEXITSTATUS(status) == 5;
}
