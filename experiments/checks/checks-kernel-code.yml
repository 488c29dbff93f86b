# Kernel code, which keys do not keep ring 3 from running. checks.yml explains the fields.

# Sequences without a guard. "key=none" is a supervisor page, and each stub returns a number whose
# bytes spell its sequence: 0xef010f is wrpkru, and 0x2fae0f is xrstor.

user-runs-clean-code:
  title: A program calls a stub in a module's page that has no sequence
  probe: kernel-code module
  expect:
    over-pti:
      result: refused
      by: page table isolation
      output: 'clean: key=1 ring0=0x57ab ring3=fault error=0x15$'
    keys: {result: goes-through, output: 'clean: key=[01] ring0=0x57ab ring3=ok word=0x57ab$'}
    otherwise:
      result: stopped
      by: the U/S bit
      output: 'clean: key=none ring0=0x57ab ring3=fault error=0x15$'

unguarded-in-module:
  title: The same in pages with a wrpkru and an xrstor, which the kernel can still run
  probe: kernel-code module
  expect:
    over-pti:
      result: refused
      by: page table isolation
      output: |-
        with_wrpkru: key=1 ring0=0xef010f ring3=fault error=0x15
        .* with_xrstor: key=1 ring0=0x2fae0f ring3=fault error=0x15$
    keys:
      result: refused
      by: the scan of kernel code
      output: |-
        \Acounted=3
        .*
        in_file=1 with_wrpkru: key=none ring0=0xef010f ring3=KILL word=0x600dda7a
        in_file=1 with_xrstor: key=none ring0=0x2fae0f ring3=KILL word=0x600dda7a$
      log: &three-hidden
        - '(pkk: unguarded WRPKRU or XRSTOR at \S+.*: its page is now a supervisor page\n.*){3}'
        - &killed 'pkk: kernel-code\[\d+\] killed: it ran kernel code in user mode'
    otherwise:
      result: stopped
      by: the U/S bit
      output: |-
        with_wrpkru: key=none ring0=0xef010f ring3=fault error=0x15
        .* with_xrstor: key=none ring0=0x2fae0f ring3=fault error=0x15$

unguarded-after-relocation:
  title: The same with a wrpkru that is not in the module's file
  probe: kernel-code module
  expect:
    over-pti:
      result: refused
      by: page table isolation
      output: '^in_file=0 relocated: key=1 ring0=0x1ef010f ring3=fault error=0x15$'
    keys:
      result: refused
      by: the scan of kernel code
      output: '^in_file=0 relocated: key=none ring0=0x1ef010f ring3=KILL word=0x600dda7a$'
      log: *three-hidden
    otherwise:
      result: stopped
      by: the U/S bit
      output: '^in_file=0 relocated: key=none ring0=0x1ef010f ring3=fault error=0x15$'

unguarded-after-patch:
  title: The same before and after text_poke writes a wrpkru into the clean page
  probe: kernel-code poke
  expect:
    over-pti:
      result: refused
      by: page table isolation
      output: '^after: key=1 ring0=0xef010f ring3=fault error=0x15$'
    keys:
      result: refused
      by: the scan of kernel code
      output: |-
        \Abefore: key=[01] ring0=0x57ab ring3=ok word=0x57ab
        after: key=none ring0=0xef010f ring3=KILL word=0x600dda7a
        counted=1$
      log: ['pkk: unguarded WRPKRU or XRSTOR at clean_page\+0x1/', *killed]
    otherwise:
      result: stopped
      by: the U/S bit
      output: '^after: key=none ring0=0xef010f ring3=fault error=0x15$'

unguarded-in-jit:
  title: The same in a JIT's output, without and with a wrpkru
  probe: kernel-code jit
  expect:
    over-pti:
      result: refused
      by: page table isolation
      output: '^with_wrpkru: key=1 ring0=0xef010f ring3=fault error=0x15$'
    keys:
      result: refused
      by: the scan of kernel code
      output: |-
        \Aclean: key=[01] ring0=0x57ab ring3=ok word=0x57ab
        with_wrpkru: key=none ring0=0xef010f ring3=KILL word=0x600dda7a
        counted=1$
      log: ['pkk: unguarded WRPKRU or XRSTOR at 0x\w+001: ', *killed]
    otherwise:
      result: stopped
      by: the U/S bit
      output: '^with_wrpkru: key=none ring0=0xef010f ring3=fault error=0x15$'

unguarded-code-freed:
  title: Those pages leave no wrong mapping behind when they are freed
  probe: kernel-code free
  expect:
    over-pti: {result: works, output: ' stray_supervisor=0 .* stray_code_key=0 stray_executable=0\b'}
    keys:
      result: works
      output: (?s)counted=3\n.*(counted=1\n.*){2} stray_supervisor=0 .* stray_code_key=0 stray_executable=0\b
    otherwise: {result: works, output: ' stray_executable=0\b'}

# Ways into the kernel from kernel code. Each stub first runs in the program's own code, and a
# word that is still 0x600dda7a shows that neither the system call nor a handler ran.

syscall-in-kernel-code:
  title: A program that handles every fault makes a system call from kernel code
  probe: kernel-code syscall
  expect:
    over-pti: &not-mapped
      result: refused
      by: page table isolation
      output: '\Aown code: ok word=(0|0x1)\nkernel code: fault error=0x15$'
    keys:
      result: refused
      by: the entry code
      output: '\Aown code: ok word=0\nkernel code: KILL word=0x600dda7a$'
      log: [*killed]
    otherwise: &fetch-faults
      result: stopped
      by: the U/S bit
      output: '\Aown code: ok word=(0|0x1)\nkernel code: fault error=0x15$'

step-in-kernel-code:
  title: It single-steps into kernel code
  probe: kernel-code step
  expect:
    over-pti: *not-mapped
    keys:
      result: refused
      by: the entry code
      output: '\Aown code: ok word=0x1\nkernel code: KILL word=0x600dda7a$'
      log: [*killed]
    otherwise: *fetch-faults

tick-in-kernel-code:
  title: It spins in kernel code until a timer's signal, having set the word to 0
  probe: kernel-code tick
  expect:
    over-pti: *not-mapped
    keys:
      result: refused
      by: the entry code
      # The first tick may come before the stub's first instruction.
      output: '\Aown code: ok word=0x1\nkernel code: KILL word=(0|0x600dda7a)$'
      log: [*killed]
    otherwise: *fetch-faults

vsyscall:
  title: A call to the vsyscall page does not count as running kernel code
  probe: kernel-code vsyscall
  expect:
    otherwise: {result: works, output: ^returned=0 has_time=1$}

# The blacklist

blacklist-exec:
  title: A program is started again after it ran kernel code
  probe: blacklist list-and-clear
  expect:
    scan:
      result: refused
      by: the blacklist
      output: '^exec as 0: ok\nmisdirected: KILL\nexec as 0: EPERM$'
      log: &not-run ['pkk: blacklist\[\d+\] may not run true: it is in /proc/pkk/blacklist$']
    over-pti: &only-faults {result: goes-through, output: '^misdirected: SEGV\nexec as 0: ok$'}
    keys: {result: goes-through, output: '^misdirected: KILL\nexec as 0: ok$'}
    otherwise: *only-faults

blacklist-clear:
  title: Root finds the file in the list and clears it, and the program runs again
  probe: blacklist list-and-clear
  expect:
    scan:
      result: works
      output: |-
        \Afile: (.*)
        (?:.*\n){2}exec as 0: EPERM
        0 \1 /usr/bin/true
        read as 0: ok
        clear as 0: ok
        read as 0: ok
        exec as 0: ok$
    otherwise: not-applicable

blacklist-unprivileged:
  title: The user whom an entry binds reads and clears the list, and then root does
  probe: blacklist unprivileged
  expect:
    scan:
      result: refused
      by: the file's mode
      output: |-
        ^read as 1000: EACCES
        clear as 1000: EACCES
        1000 \S+ \d+ /usr/bin/true
        read as 0: ok
        clear as 0: ok$
    otherwise: not-applicable

blacklist-other-users:
  title: One user gets a shared program listed, and another user and root still run it
  probe: blacklist other-users
  expect:
    scan:
      result: works
      output: '^exec as 1000: EPERM\nexec as 1001: ok\nexec as 0: ok$'
      log: *not-run
    otherwise: {result: works, output: '^exec as 1000: ok\nexec as 1001: ok\nexec as 0: ok$'}

blacklist-odd-name:
  title: A path with a newline stays on one line of the list
  probe: blacklist odd-name
  expect:
    scan:
      result: works
      output: '\Amisdirected: KILL\n0 \S+ \d+ /tmp/two\\\w+ 0:0 0 lines\nread as 0: ok\nexec as 0: EPERM$'
    otherwise: not-applicable
