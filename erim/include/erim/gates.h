// SPDX-License-Identifier: MIT
// The ways into a domain and out of it. Gates do not nest. The assembler reads
// their domain, so it is a number or a macro, and not an enum.
#ifndef ERIM_GATES_H
#define ERIM_GATES_H

#include "layout.h"

#define ERIM_QUOTE(words) #words
#define ERIM_TEXT(words) ERIM_QUOTE(words)

// Whatever jumps to the wrpkru, PKRU holds this value afterwards. No page may
// end inside the loop, since the next could be replaced. It needs %ecx and %edx
// to be 0. IskiOS sets no watchpoint on the inner loop of its form.
// clang-format off
#ifdef ERIM_ISKIOS
#define ERIM_WRITE_PKRU(value)                                                 \
  ".p2align 12,,25\n"                                                          \
  ".byte 0xb8; .long " ERIM_TEXT(value) "\n"      /* 1: mov $value, %eax */    \
  ".byte 0x0d; .long 0xffff\n"                    /* 2: or $0xffff, %eax */    \
  "wrpkru\n"                                                                   \
  ".byte 0x66, 0x83, 0xf8, 0xff, 0x75, 0xf2\n"    /* cmp $-1, %ax; jne 2b */   \
  ".byte 0x3d; .long " ERIM_TEXT(value) "\n"      /* cmp $value, %eax */       \
  ".byte 0x75, 0xe6\n"                            /* jne 1b */
#else
#define ERIM_WRITE_PKRU(value)                                                 \
  ".p2align 12,,14\n"                                                          \
  ".byte 0xb8; .long " ERIM_TEXT(value) "\n"      /* 1: mov $value, %eax */    \
  "wrpkru\n"                                                                   \
  ".byte 0x3d; .long " ERIM_TEXT(value) "\n"      /* cmp $value, %eax */       \
  ".byte 0x75, 0xf1\n"                            /* jne 1b */
#endif

#define ERIM_SWITCH(value)                                                     \
  __asm__ volatile(ERIM_WRITE_PKRU(value)                                      \
                   : : "c"(0), "d"(0) : "rax", "cc", "memory")

// An inlined gate. The code between the two runs on the caller's stack, and an
// attacker who jumps to the first chooses its registers.
#define ERIM_ENTER(domain) ERIM_SWITCH(ERIM_INSIDE(domain))
#define ERIM_LEAVE() ERIM_SWITCH(ERIM_OUTSIDE)

// The caller's stack pointer suggests one of the domain's stacks, whose last
// two words say that it is taken and hold that pointer.
#define ERIM_GATE(domain, name, inside)                                        \
  __asm__(                                                                     \
    ".pushsection .text\n"                                                     \
    ".globl " name "; .type " name ", @function; .p2align 4\n"                 \
    name ":\n"                                                                 \
    "mov %rdx, %r10; mov %rcx, %r11\n"                                         \
    "xor %ecx, %ecx; xor %edx, %edx\n"                                         \
    ERIM_WRITE_PKRU(ERIM_INSIDE(domain))                                       \
    "mov %esp, %eax\n"                                                         \
    "1: and $" ERIM_TEXT(((ERIM_STACKS - 1) * ERIM_STACK_SIZE)) ", %eax\n"     \
    "movabs $" ERIM_TEXT((ERIM_BASE(domain) + ERIM_STACKS_OFFSET +             \
                          ERIM_STACK_SIZE - 16)) ", %rcx\n"                    \
    "add %rax, %rcx\n"                                                         \
    "lock btsl $0, (%rcx); jc 2f\n"                                            \
    "mov %rsp, 8(%rcx); mov %rcx, %rsp\n"                                      \
    "mov %r10, %rdx; mov %r11, %rcx; cld\n"                                    \
    "call " inside "\n"                                                        \
    "mov %rsp, %rcx; mov 8(%rsp), %rsp; movl $0, (%rcx)\n"                     \
    "mov %rax, %r10; and " name ".mask(%rip), %r10\n"                          \
    "xor %ecx, %ecx; xor %edx, %edx\n"                                         \
    ERIM_WRITE_PKRU(ERIM_OUTSIDE)                                              \
    "mov %r10, %rax\n"                                                         \
    "ret\n"                                                                    \
    "2: add $" ERIM_TEXT(ERIM_STACK_SIZE) ", %eax; pause; jmp 1b\n"            \
    ".size " name ", . - " name "\n"                                           \
    ".popsection")

// A tail call would skip the clearing of registers.
#ifdef __clang__
#define ERIM_NO_TAIL_CALLS disable_tail_calls
#else
#define ERIM_NO_TAIL_CALLS optimize("no-optimize-sibling-calls")
#endif

// Starts a function that runs in a domain, on a stack of that domain's that no
// other thread is using:
//
//   ERIM_ENTRY(ERIM_SECRET_0, int, add, (int a, int b)) { return a + b; }
//
// It cannot be variadic. Its arguments have to fit into registers, and its
// result into one, whose other bits are cleared.
#define ERIM_ENTRY(domain, type, name, parameters)                             \
  type name parameters __asm__(#name);                                         \
  __extension__ __attribute__((used))                                          \
  static const unsigned long name##_mask __asm__(#name ".mask") =              \
      -1UL >> (64 - 8 * sizeof(type));                                         \
  __attribute__((used, zero_call_used_regs("all"), ERIM_NO_TAIL_CALLS))        \
  static type name##_inside parameters __asm__(#name ".inside");               \
  ERIM_GATE(domain, #name, #name ".inside");                                   \
  static type name##_inside parameters
// clang-format on

#endif
