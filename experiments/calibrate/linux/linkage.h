/* As much of Linux's header as the kernel's shadow_writes.S needs. */
#include <asm/pkk_ret.h>

// clang-format off
#define SYM_FUNC_START(name) .p2align 4; .globl name; name:
#define SYM_FUNC_END(name) .type name, @function; .size name, . - name
