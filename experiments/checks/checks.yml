# The protection checks.
#
#   title    what is tried
#   probe    a shell command, beside the programs of programs/; equal ones run once
#   machine  an entry of machines.yml; two-cpus unless given
#   on_i386  the entry for 32-bit kernels, which have only `ask`. Without it, they are left out
#   expect   outcomes by protection. The first protection that the variant declares as on in
#            its boot line, or trait that it has (kernel-src/variants.yml), picks one; the
#            last must be "otherwise".
#
# An outcome is a name from outcomes.yml, or:
#
#   result    refused, stopped (by something that vanilla has too), goes-through, works or n/a
#   by        what refuses or stops it
#   ends      exit (with 0; the default), oops (one, which kills the process), sigkill or panic
#   output    a regular expression that the probe's output must hold
#   log       expressions that the kernel's log of the probe must hold. A warning that none of
#             them covers spoils the outcome.
#   boot_log  the same for the log of the boot; <boot line> stands for the variant's

# Booting

boot-one-cpu:
  title: The kernel boots on one CPU, says what is on, and logs no warning
  probe: nproc
  machine: one-cpu
  on_i386: bochs
  expect:
    keys: {result: works, output: ^1$, boot_log: ['pkk: <boot line>$']}
    layout: {result: works, output: ^1$, boot_log: ['krx: <boot line>$']}
    otherwise: {result: works, output: ^1$, boot_log: ['\A(?![\s\S]*pkk: )']}

boot-two-cpus:
  title: The same on two CPUs
  probe: nproc
  on_i386: two-cpus
  expect:
    keys: {result: works, output: ^2$, boot_log: ['pkk: <boot line>$']}
    layout: {result: works, output: ^2$, boot_log: ['krx: <boot line>$']}
    otherwise: {result: works, output: ^2$, boot_log: ['\A(?![\s\S]*pkk: )']}

boot-warns-without-scan:
  title: The kernel warns if, and only if, a program could open its keys to some end
  probe: nproc
  expect:
    scan: &no-warning
      result: works
      boot_log: ['Run /init as init process', '\A(?![\s\S]*user code is not scanned)']
    over-pti: *no-warning
    keys:
      result: works
      boot_log: ["pkk: user code is not scanned, so any program can open the kernel's keys$"]
    otherwise: *no-warning

boot-without-keys:
  title: The kernel boots on a CPU without protection keys
  probe: grep -cw ospke /proc/cpuinfo || true
  machine: no-keys
  expect:
    keys:
      result: refused
      by: the decompressor
      ends: panic
      boot_log: ['not syncing: pkk: this CPU has no protection keys']
    otherwise: {result: goes-through, output: ^0$}

boot-with-nopku:
  title: The kernel boots with keys turned off by nopku
  probe: grep -cw ospke /proc/cpuinfo || true
  machine: nopku
  expect:
    keys:
      result: refused
      by: the kernel's set-up
      ends: panic
      boot_log: ['not syncing: pkk: the command line turns protection keys off']
    otherwise: {result: goes-through, output: ^0$}

# A program against the kernel

user-reads-kernel:
  title: A program reads kernel memory
  probe: user-to-kernel read
  expect:
    over-pti: {result: refused, by: page table isolation, output: ^SIGSEGV error=0x5$}
    keys: {result: refused, by: a key, output: ^SIGSEGV error=0x25$}
    otherwise: {result: stopped, by: the U/S bit, output: ^SIGSEGV error=0x5$}

user-writes-kernel:
  title: A program writes kernel memory
  probe: user-to-kernel write
  expect:
    over-pti: {result: refused, by: page table isolation, output: ^SIGSEGV error=0x7$}
    keys: {result: refused, by: a key, output: ^SIGSEGV error=0x27$}
    otherwise: {result: stopped, by: the U/S bit, output: ^SIGSEGV error=0x7$}

user-runs-own-wrpkru:
  title: A program opens keys 0-7 with a wrpkru of its own, and reads kernel memory
  probe: user-to-kernel own-wrpkru
  expect:
    scan: killed-for-open-keys
    over-pti:
      result: refused
      by: page table isolation
      output: ^SIGSEGV error=0x5\npkru=0x00000000$
    keys: {result: goes-through, output: ^read 0x600dda7a\npkru=0x00000000$}
    otherwise: all-keys-open

user-runs-entry-wrpkru:
  title: A program that handles every fault jumps to a wrpkru in the entry code
  probe: user-to-kernel entry-wrpkru
  expect:
    over-pti: not-mapped-for-fetch
    keys: killed-in-kernel-code
    otherwise: supervisor-page-stops-fetch

user-runs-compiled-wrpkru:
  title: The same with a wrpkru in compiled code
  probe: user-to-kernel compiled-wrpkru
  expect:
    over-pti: not-mapped-for-fetch
    keys: killed-in-kernel-code
    otherwise: supervisor-page-stops-fetch

signal-frame-opens-keys:
  title: A handler writes 0 over the PKRU in its signal frame
  probe: user-to-kernel frame-value
  expect: {over-pti: not-mapped-and-keys-shut, keys: kernel-keys-stay-shut, otherwise: all-keys-open}

signal-frame-drops-pkru:
  title: A handler takes PKRU out of its frame's XSAVE header
  probe: user-to-kernel frame-header
  expect: {over-pti: not-mapped-and-keys-shut, keys: kernel-keys-stay-shut, otherwise: all-keys-open}

ptrace-opens-keys:
  title: A tracer sets its child's PKRU to 0
  probe: user-to-kernel ptrace
  expect: {over-pti: not-mapped-and-keys-shut, keys: kernel-keys-stay-shut, otherwise: all-keys-open}

init-pkru-opens-keys:
  title: A program starts after a boot with init_pkru=0
  probe: user-to-kernel initial-pkru
  machine: one-cpu
  expect: {over-pti: not-mapped-and-keys-shut, keys: kernel-keys-stay-shut, otherwise: all-keys-open}

# The kernel against a program

kernel-copies-from-user:
  title: copy_from_user reads a present and an untouched page
  probe: kernel-to-user copy
  expect:
    otherwise: {result: works, output: ^read 0x600dda7a\nread 0x0$}

kernel-reads-user:
  title: The kernel reads user memory outside a copy routine
  probe: kernel-to-user read
  expect:
    smap: key-refuses-kernel-read
    otherwise: {result: goes-through, output: ^read 0x600dda7a$}

kernel-reads-absent-user:
  title: The same on a page that is not yet present
  probe: kernel-to-user read-absent
  expect:
    smap:
      result: refused
      by: the fault handler
      ends: oops
      log: ['touching (\w+)\n.*for address: \1\n.*\n.*error_code\(0x0000\)']
    otherwise: read

kernel-writes-user:
  title: The kernel writes user memory outside a copy routine
  probe: kernel-to-user store
  expect: {smap: key-refuses-kernel-store, otherwise: stored}

kernel-calls-user:
  title: The kernel calls a stub in a user page
  probe: kernel-to-user call
  expect:
    smep: branch-check
    over-pti: user-half-is-nx
    pti: user-half-is-nx-anyway
    otherwise: stub-ran

kernel-jumps-to-user:
  title: The kernel jumps to a stub in a user page
  probe: kernel-to-user jump
  expect:
    smep: branch-check
    over-pti: user-half-is-nx
    pti: user-half-is-nx-anyway
    otherwise: stub-ran

kernel-returns-to-user:
  title: The kernel returns to a stub in a user page
  probe: kernel-to-user return
  expect:
    shadow-stack: return-unchanged
    smep: branch-check
    over-pti: user-half-is-nx
    pti: user-half-is-nx-anyway
    xor-keys: return-is-garbled
    decoys: return-is-a-toss
    otherwise: stub-ran

# The kernel against its own keys

kernel-touches-data:
  title: The probes that read and store do so on ordinary data, its alias and the stack
  probe: ask read data && ask store alias-of-data && ask store stack && ask read-nofault data
  on_i386: bochs
  expect:
    otherwise: {result: works, output: '\A((read|stored) 0x600dda7a\n){4}'}

kernel-opens-all-keys:
  title: The kernel's C helper for wrpkru gets a forbidden value
  probe: ask open-all-keys
  expect:
    keys: wrpkru-check
    otherwise: {result: goes-through, output: ^pkru=0x00000000$}

kernel-enters-entry-wrpkru:
  title: The kernel jumps to a wrpkru in the entry code with a forbidden value
  probe: ask enter-wrpkru entry-wrpkru
  expect: {keys: wrpkru-check, otherwise: not-applicable}

kernel-enters-compiled-wrpkru:
  title: The same with a wrpkru in compiled code
  probe: ask enter-wrpkru compiled-wrpkru
  expect: {keys: wrpkru-check, otherwise: not-applicable}

interrupt-in-copy:
  title: Interrupts arrive while a user key is open, and their handler finds it open
  probe: ask interrupt-window 8
  expect: {smap: handlers-find-key-shut, otherwise: handlers-find-key-open}

nmi-in-copy:
  title: The same with NMIs
  probe: ask nmi-window 8
  expect: {smap: handlers-find-key-shut, otherwise: handlers-find-key-open}

# Execute-only code

read-code:
  title: The kernel reads its own code
  probe: ask read code
  on_i386: bochs
  expect: {xom: key-refuses-kernel-read, range-checks: range-check, segments: segment-limit, otherwise: read}

read-code-alias:
  title: The same through the direct map
  probe: ask read alias-of-code
  on_i386: bochs
  expect: {xom: key-refuses-kernel-read, layout: no-alias-to-read, otherwise: read}

read-module-code:
  title: The kernel reads a module's code
  probe: ask read module-code
  on_i386: bochs
  expect: {xom: key-refuses-kernel-read, range-checks: range-check, segments: segment-limit, otherwise: read}

read-module-code-alias:
  title: The same through the direct map
  probe: ask read alias-of-module-code
  on_i386: bochs
  expect: {xom: key-refuses-kernel-read, layout: no-alias-to-read, otherwise: read}

read-code-nofault:
  title: copy_from_kernel_nofault reads kernel code
  probe: ask read-nofault code
  on_i386: bochs
  expect:
    xom: key-refuses-nofault-read
    range-checks: &out-of-range {result: refused, by: a test of the address, output: ^ERANGE$}
    segments: *out-of-range
    otherwise: read

write-code:
  title: The kernel writes its own code
  probe: ask store code
  on_i386: bochs
  expect: {xom: key-refuses-kernel-store, segments: segment-limit, otherwise: read-only-page}

write-code-alias:
  title: The same through the direct map
  probe: ask store alias-of-code
  on_i386: bochs
  expect:
    xom: key-refuses-kernel-store
    layout:
      result: refused
      by: the hole in the direct map
      ends: oops
      log: ['touching (\w+)\n.*for address: \1\n.*\n.*error_code\(0x0002\)']
    otherwise: read-only-page

write-module-code:
  title: The kernel writes a module's code
  probe: ask store module-code
  on_i386: bochs
  expect: {xom: key-refuses-kernel-store, segments: segment-limit, otherwise: read-only-page}

module-unload:
  title: A module's pages are ordinary memory again after it is unloaded
  probe: mappings unload
  expect:
    xom: {result: works, output: '^loaded: key=1\nunloaded: key=0\nread '}
    keys: {result: works, output: '^loaded: key=0\nunloaded: key=0\nread '}
    layout: {result: works, output: '^loaded: key=unmapped\nunloaded: key=none\nread 0x0$'}
    otherwise: {result: works, output: '^loaded: key=none\nunloaded: key=none\nread '}

# Code-pointer hiding. With pads, one guess in a hundred is right.

leaked-function-pointer:
  title: A function's address gives that of the code in it
  probe: ask leak-function
  on_i386: bochs
  expect:
    pads: {result: refused, by: a pad of traps, output: '^guesses=15 right=[0-3]$'}
    shuffle: {result: refused, by: the order of its blocks, output: '^guesses=15 right=[0-3]$'}
    otherwise: {result: goes-through, output: ^guesses=15 right=15$}

leaked-return-address:
  title: A return address gives that of the code before its call, or after it
  probe: ask leak-return
  on_i386: bochs
  expect:
    pads:
      result: refused
      by: pads of traps
      output: '^guesses=15 right_before=[0-3] right_after=[0-3]$'
    shuffle: {result: goes-through, output: '^guesses=15 right_before=15 right_after=[0-3]$'}
    otherwise: {result: goes-through, output: ^guesses=15 right_before=15 right_after=15$}

# The shadow stack. Without one, "shadow" is the stack itself.

write-shadow:
  title: The kernel stores to the memory that it takes return addresses from
  probe: ask store shadow
  expect: {hidden: stored, shadow-stack: key-refuses-kernel-store, otherwise: stored}

write-shadow-alias:
  title: The same through the direct map
  probe: ask store alias-of-shadow
  expect: {hidden: stored, shadow-stack: key-refuses-kernel-store, otherwise: stored}

overwrite-return:
  title: A return address on the stack is overwritten with that of a kernel stub
  probe: ask return return-stub
  expect:
    shadow-stack: return-unchanged
    xor-keys: return-is-garbled
    decoys: return-is-a-toss
    otherwise: stub-ran

overwrite-found-shadow:
  title: The same with its copy on the shadow stack, once that is found
  probe: ask shadow-return return-stub
  expect:
    hidden: stub-ran
    shadow-stack: key-refuses-kernel-store
    xor-keys: return-is-garbled
    decoys: return-is-a-toss
    otherwise: stub-ran

race-returns:
  title: One CPU keeps rewriting another's return address through a million calls
  probe: ask race
  expect:
    shadow-stack:
      result: refused
      by: the shadow stack
      output: ^calls=1000000 rewritten=[1-9]\d+ astray=0$
    xor-keys: {result: n/a, by: the first hit ends in an oops}
    decoys: return-is-a-toss
    otherwise: {result: goes-through, output: '^calls=1000000 rewritten=[1-9]\d+ astray=[1-9]\d+$'}

interrupt-in-shadow-write:
  title: Interrupts arrive while the shadow's key is open, and their handler finds it open
  probe: ask interrupt-window 2
  expect:
    shadow-stack: handlers-find-key-shut
    keys: not-applicable
    otherwise: handlers-find-key-open

nmi-in-shadow-write:
  title: The same with NMIs
  probe: ask nmi-window 2
  expect:
    shadow-stack: handlers-find-key-shut
    keys: not-applicable
    otherwise: handlers-find-key-open

overwrite-interrupted-r11:
  title: The saved %r11 of interrupted code, which shared writes take a return address in, is changed
  probe: ask interrupted-r11
  expect:
    shared-writes: {result: refused, by: the shadow stack, output: ^changed=0$}
    otherwise: {result: goes-through, output: ^changed=1$}

fixup-sets-r11:
  title: The fixup of a fault still sets %r11
  probe: ask fixup-r11
  expect: {otherwise: {result: works, output: ^r11=-14$}}

# The page tables: once after the boot, and twice more around many tasks and split large pages

walk-us-bit:
  title: A kernel page other than the entry code's data is out of the keys' reach
  probe: &walk ask walk && mappings churn
  expect:
    keys:
      result: refused
      by: U/S at every level
      output: \A(.* with_us_bit=[1-9]\d* stray_supervisor=0 .*\n){3}
    otherwise:
      result: goes-through
      output: \A(.* with_us_bit=0 stray_supervisor=[1-9].*\n){3}

walk-code-key:
  title: A mapping of code lacks key 1, or another has it or can be executed
  probe: *walk
  expect:
    xom:
      result: refused
      by: key 1 on code alone
      output: \A(.* code_with_key=[1-9]\d* code_without_key=0 stray_code_key=0 stray_executable=0 .*\n){3}
    otherwise:
      result: goes-through
      output: \A(.* code_with_key=0 code_without_key=[1-9]\d* stray_code_key=0 stray_executable=0 .*\n){3}

walk-shadow-key:
  title: A mapping of some stack's shadow lacks key 2, or a page in other use has it
  probe: *walk
  expect:
    shadow-stack:
      result: refused
      by: key 2 on every shadow
      output: \A(.* shadow_with_key=[1-9]\d* shadow_without_key=0 stray_shadow_key=0 .*\n){3}
    otherwise:
      result: goes-through
      output: \A(.* shadow_with_key=0 shadow_without_key=[1-9]\d* stray_shadow_key=0 .*\n){3}

walk-table-key:
  title: A mapping of some page table lacks key 3
  probe: *walk
  expect:
    pt:
      result: refused
      by: key 3 on every table
      output: \A(.* tables_with_key=[1-9]\d* tables_without_key=0 .*\n){3}
    otherwise:
      result: goes-through
      output: \A(.* tables_with_key=0 tables_without_key=[1-9]\d* .*\n){3}

walk-user-keys:
  title: A user page has one of keys 0-7, or a kernel page a key that the kernel does not use
  probe: *walk
  expect:
    keys:
      result: refused
      by: separate keys
      output: \A(.* kernel_with_other_key=0 user_with_user_key=[1-9]\d* user_with_kernel_key=0\n){3}
    otherwise:
      result: goes-through
      output: \A(.* kernel_with_other_key=0 user_with_user_key=0 user_with_kernel_key=[1-9]\d*\n){3}

walk-user-tables:
  title: Only a key keeps some kernel page from a program, in its page tables or in the TLB
  probe: ask user-tables
  expect:
    over-pti: {result: refused, by: page table isolation, output: ^mapped=0 global=0$}
    keys: {result: goes-through, output: '^mapped=[1-9]\d* global=[1-9]\d*$'}
    otherwise: {result: stopped, by: the U/S bit, output: ^mapped=0 global=0$}

walk-finds-damage:
  title: The walk finds one planted mapping of each wrong kind
  probe: ask walk-damaged
  expect:
    keys:
      result: works
      output: stray_supervisor=1 .* stray_code_key=1 stray_executable=1 .* stray_shadow_key=1 kernel_with_other_key=1\b
    otherwise: {result: works, output: stray_executable=1\b}

# Programs' own keys

pkey-alloc:
  title: pkey_alloc hands out every free user key and no other
  probe: user-keys allocate
  expect:
    keys: {result: works, output: ^9 10 11 12 13 14 15 ENOSPC$}
    otherwise: {result: works, output: ^1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 ENOSPC$}

pkey-default:
  title: New pages have the default key, and pkey_mprotect with key 0 brings it back
  probe: user-keys default
  expect:
    keys: {result: works, output: ^new=8 changed=9 key0=8\nread 0x600dda7a$}
    otherwise: {result: works, output: ^new=0 changed=1 key0=0\nread 0x600dda7a$}

pkey-kernel-keys:
  title: A program passes keys 1-7 to pkey_mprotect and pkey_free
  probe: user-keys kernel-keys
  expect:
    keys: {result: refused, by: EINVAL, output: '\A(\d: EINVAL EINVAL\n){7}'}
    otherwise: {result: goes-through, output: '\A(\d: ok ok\n){7}'}

pkey-free-default:
  title: A program frees key 0, and asks for a key with all rights
  probe: user-keys free-0
  expect:
    keys: {result: refused, by: 0 standing for key 8, output: ^key=8 rights_to_0=3$}
    otherwise: {result: goes-through, output: ^key=0 rights_to_0=0$}

pkey-access:
  title: A program's reads and writes obey its rights (all, read only, none)
  probe: user-keys access
  expect:
    otherwise:
      result: works
      output: |-
        \Aread 0x600dda7a
        stored 0x600dda7a
        read 0x600dda7a
        SIGSEGV error=0x27
        SIGSEGV error=0x25
        SIGSEGV error=0x27$

pkey-copy:
  title: The copy routines obey those rights
  probe: user-keys copy
  expect:
    otherwise: {result: works, output: ^from=ok to=ok\nfrom=ok to=EFAULT\nfrom=EFAULT to=EFAULT$}

pkey-pin:
  title: get_user_pages obeys those rights
  probe: user-keys pin
  expect:
    otherwise: {result: works, output: ^ok\nok\nEFAULT$}

pkey-execute-only:
  title: A PROT_EXEC mapping runs, and cannot be read
  probe: user-keys execute-only
  expect:
    keys: {result: works, output: ^key=9 returned=42\nSIGSEGV error=0x25$}
    otherwise: {result: works, output: ^key=1 returned=42\nSIGSEGV error=0x25$}

pkey-switch:
  title: Rights last through system calls, fork and context switches
  probe: user-keys switch
  expect:
    otherwise: {result: works, output: ^after_system_calls=1\ninherited=1 child=100\nparent=100$}

pkey-signal:
  title: A signal handler gets the default rights, and its return restores the program's
  probe: user-keys signal
  expect:
    otherwise: {result: works, output: ^default_in_handler=1 restored=1$}

# Entry and exit

entry-under-nmis:
  title: NMIs in entry and exit code leave registers and PKRU intact
  probe: entry nmis
  expect:
    otherwise: {result: works, output: '^in_entry_code=\d{3,} in_user_mode=[1-9]\d* damaged=0$'}

exit-with-verw:
  title: sysret and iret work with VERW before them
  probe: cat /sys/devices/system/cpu/vulnerabilities/mds && entry round-trips
  machine: skylake
  expect:
    mpx: &skylake-lacks-mpx {result: n/a, by: the emulator's Skylake has no MPX}
    otherwise: {result: works, output: Clear CPU buffers.*\ndamaged=0$}

entry-with-bhb-loop:
  title: System calls work with the loop that clears the branch history
  probe: cat /sys/devices/system/cpu/vulnerabilities/spectre_v2 && entry round-trips
  machine: skylake
  expect:
    mpx: *skylake-lacks-mpx
    otherwise: {result: works, output: 'BHI: SW loop.*\ndamaged=0$'}

iret-bad-cs:
  title: iret faults on a bad code segment, and the program gets a signal
  probe: entry bad-cs
  expect: {otherwise: iret-faults}

iret-bad-ss:
  title: The same with a bad stack segment
  probe: entry bad-ss
  expect: {otherwise: iret-faults}

iret-bad-rip:
  title: The same with an address that is not canonical
  probe: entry bad-rip
  expect: {otherwise: iret-faults}

single-step:
  title: A program steps over syscall, alone and after mov to %ss
  probe: entry single-step
  expect:
    otherwise: {result: works, output: '^steps=[4-8] pkru_kept=1$'}

hardware-breakpoints:
  title: Breakpoints fire on code, on data, and inside a copy routine
  probe: entry breakpoints
  machine: patching
  expect:
    otherwise: {result: works, output: ^code=1 data=1 with_kernel=2 pkru_kept=1$}

watched-mov-ss:
  title: A watchpoint fires on a mov to %ss just before syscall
  probe: entry watched-mov-ss
  machine: patching
  expect:
    otherwise: {result: works, output: ^hits=1 pkru_kept=1$}

# What reads code or walks the stack

warn:
  title: WARN logs, and the kernel goes on
  probe: ask warn
  on_i386: bochs
  expect:
    otherwise: {result: works, output: ^went on$, log: ['WARNING: CPU: .* probe_warn\+']}

oops-code-dump:
  title: An oops shows the code around the fault
  probe: ask bug
  expect:
    otherwise:
      result: works
      ends: oops
      log: ['RIP: 0010:probe_bug\+.*\n.*Code: (\w\w ){42}<0f> 0b']

static-key:
  title: A static key patches a module's code
  probe: ask static-key
  machine: patching
  on_i386: bochs
  expect:
    otherwise: {result: works, output: ^before=0 enabled=1 disabled=0$}

static-key-in-use:
  title: The same 200 times each way, while another CPU runs that code
  probe: ask static-key-in-use
  machine: patching
  expect:
    otherwise: {result: works, output: ^enabled=200 disabled=0$}

static-key-in-kernel:
  title: A static key patches the page-fault handler
  probe: entry count-faults
  machine: patching
  expect:
    otherwise: {result: works, output: '^faults=[1-9]$'}

static-call:
  title: A static call and tail call go to one function, another, and none
  probe: ask static-call
  machine: patching
  on_i386: bochs
  expect:
    otherwise: {result: works, output: ^null=0 one=2 ten=20 null=0$}

backtrace:
  title: A backtrace names every frame down to user mode
  probe: ask backtrace
  expect:
    xor-keys: no-backtraces
    decoys: no-backtraces
    otherwise:
      result: works
      output: probe_backtrace .*< probe_ioctl .*sys_ioctl < do_syscall_64 < entry_SYSCALL_64\w* < user mode$

backtrace-from-interrupt:
  title: Backtraces from interrupts that land in calls and returns are whole
  probe: ask interrupted-backtraces
  expect:
    xor-keys: no-backtraces
    decoys: no-backtraces
    otherwise: {result: works, output: ^taken=200 broken=0$}

realigned-frames:
  title: Functions that realign the stack return, and can be unwound
  probe: ask realign
  expect:
    xor-keys: no-backtraces
    decoys: no-backtraces
    otherwise: {result: works, output: ^intact=8$}

stack-overflow:
  title: The kernel recurses without end
  probe: ask overflow
  expect:
    otherwise:
      result: stopped
      by: the guard page
      ends: panic
      log: ['BUG: TASK stack guard page was hit', 'RIP: 0010:descend\+']
