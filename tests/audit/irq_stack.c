// A call on the IRQ stack, as a kernel with protected interrupt state makes it.

__attribute__((noinline)) void handler(void) { __asm__ volatile("nop"); }

void visits_irq_stack(void *stack) {
  register void *top __asm__("r11") = stack;

  __asm__ volatile("cmp %%rsp, 20480(%0); je 7f; mov %%rsp, 20480(%0)\n"
                   "7: mov %%rsp, (%0); mov %0, %%rsp\n"
                   "lea 1f(%%rip), %%r10; call handler\n"
                   "1: mov 20480(%%rsp), %%rax; pop %%rsp\n"
                   "cmp %%rax, %%rsp; cmovne %%rax, %%rsp"
                   : "+r"(top)
                   :
                   : "rax", "memory");
}
