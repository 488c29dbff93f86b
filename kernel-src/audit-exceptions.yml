# The places in vmlinux that break a rule of `iskios audit`, and why they may.
#
#   instruction  the first words of the instruction, as the audit prints it
#   symbols      each symbol, and how many such instructions it holds
#   option       the Kconfig option that brings them into a kernel, unless all have them
#
# A test fails if the kernels hold fewer than are listed here.

exceptions:
  - rule: branches
    instruction: jmpq
    symbols: {startup_64: 1}
    reason: The boot CPU's one jump from its identity mapping to the kernel's addresses.
  - rule: calls
    instruction: call __startup_64
    symbols: {startup_64: 1}
    reason: That jump looks like a tail call, but neither side of it has a caller.
  - rule: returns
    instruction: lretq
    symbols: {startup_64: 1}
    reason: Loads the kernel's code segment at boot, with an address pushed just before.
  - rule: returns
    instruction: ret
    symbols: {__startup_64: 1, startup_64_setup_gdt_idt: 1}
    reason: They return to the identity mapping, whose low addresses the check would refuse.
  - rule: branches
    instruction: jmp *%r10
    symbols: {verify_cpu: 2}
    reason: On the boot CPU it returns to the identity mapping too.
  - rule: branches
    instruction: ljmpl
    symbols: {machine_real_restart: 1}
    reason: A reboot through the BIOS leaves for real-mode code at a low address.

  - rule: returns
    instruction: ret
    symbols: {clear_bhb_loop: 2}
    reason: >-
      Only real calls and returns clear the branch history. On CPUs that need the loop, its two
      inner return addresses lie unchecked on the ordinary stack.
  - rule: calls
    instruction: call
    symbols: {clear_bhb_loop: 2}
    reason: The calls that go with those returns. They leave %r10 alone.

  - rule: calls
    instruction: mov
    symbols: {__switch_to_asm: 1}
    reason: A task switch saves on one task's shadow, and reloads from the next task's.
  - rule: r10
    instruction: pop %r10
    symbols: {syscall_return_via_sysret: 1, swapgs_restore_regs_and_return_to_usermode: 1}
    reason: Restores the user's register on the way out of the kernel.
  - rule: r10
    instruction: mov
    symbols: {restore_regs_and_return_to_kernel: 1, nmi_restore: 1}
    reason: Restores interrupted kernel code's %r10, from the shadow of its pt_regs.

  - rule: branches
    instruction: jmp *%rdi
    symbols: {asm_acpi_mp_play_dead: 1}
    option: CONFIG_ACPI_MADT_WAKEUP
    reason: Hands a CPU that goes offline to the firmware, at a low address.
  - rule: r10
    instruction: mov %r11,%r10
    symbols: {ftrace_regs_caller: 1}
    option: CONFIG_PKK_FTRACE
    reason: The tracer's own return address, once the traced function's is on the shadow.
  - rule: calls
    instruction: call ftrace_stub
    symbols: {ftrace_regs_call: 1}
    option: CONFIG_PKK_FTRACE
    reason: The symbol only tells ftrace which call to patch. Nothing branches to it.
  - rule: calls
    instruction: mov
    symbols: {ftrace_regs_call: 2}
    option: CONFIG_PKK_FTRACE
    reason: The reloads of those two return addresses, whose saves come before that symbol.

  - rule: reads
    instruction: rep movsb
    symbols: {krx_read_code: 1}
    option: CONFIG_KRX_RANGE_CHECKS
    reason: The one routine through which the kernel reads its own code and tables.
  - rule: reads
    instruction: verw
    symbols: {entry_SYSRETQ_unsafe_stack: 1, swapgs_restore_regs_and_return_to_usermode: 1,
              entry_SYSCALL32_ignore: 1}
    option: CONFIG_KRX_RANGE_CHECKS
    reason: Reads a fixed selector that Linux keeps in its entry code, and sets only a flag.
  - rule: reads
    instruction: mov
    symbols: {paranoid_entry: 1}
    option: CONFIG_KRX_RANGE_CHECKS
    reason: Reads __per_cpu_offset at an index that the instruction before cuts to 12 bits.
  - rule: reads
    instruction: mov
    symbols: {common_startup_64: 4}
    option: CONFIG_KRX_RANGE_CHECKS
    reason: A starting CPU finds its number and its stack, before it could handle a trap.
  - rule: reads
    instruction: cmp
    symbols: {common_startup_64: 1}
    option: CONFIG_KRX_RANGE_CHECKS
    reason: The same search for its number.
  - rule: segments
    instruction: mov
    symbols: {startup_32: 4, startup_32_smp: 4, switch_gdt_and_percpu_base: 1}
    option: CONFIG_KRX_SEGMENTS
    reason: A CPU starts with flat segments, and then gets its own for per-CPU data.
  - rule: segments
    instruction: pop
    symbols:
      early_idt_handler_common: 3
      early_ignore_irq: 2
      restore_all_switch_stack: 3
      handle_exception_return: 3
      asm_exc_nmi: 3
    option: CONFIG_KRX_SEGMENTS
    reason: They give the interrupted code its segments back.
  - rule: segments
    instruction: mov
    symbols: {entry_SYSENTER_32: 1}
    option: CONFIG_KRX_SEGMENTS
    reason: It gives the program its %fs back.
  - rule: segments
    instruction: mov
    symbols: {fixup_exception: 2}
    option: CONFIG_KRX_SEGMENTS
    reason: The fixup that clears %fs, which only x86-64 code asks for.
  - rule: segments
    instruction: verw
    symbols: {.altinstr_replacement: 3}
    option: CONFIG_KRX_SEGMENTS
    reason: It reads one selector in the entry code, with the program's data segments loaded.
  - rule: segments
    instruction: rep movsb
    symbols: {krx_read_code: 1}
    option: CONFIG_KRX_SEGMENTS
    reason: The one routine through which the kernel reads its code.
  - rule: segments
    instruction: pop %es
    symbols: {krx_write_code: 2, krx_clear_code: 2}
    option: CONFIG_KRX_SEGMENTS
    reason: The two routines that write code widen %es for one instruction.

# Functions that a module may call without reloading %r10. A module's own bytes cannot show that
# they never return; a test shows it from the kernel's.
never_return:
  - __module_put_and_kthread_exit
  - __stack_chk_fail
  - kthread_complete_and_exit
  - kthread_exit
  - panic
