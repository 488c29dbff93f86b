# The scan of user code: a program runs a wrpkru or an xrstor that opens keys 0-7. The fields are
# explained in checks.yml, and programs/witness.h says how a kill is tied to the sequence.
#
# Most probes first flip a right of key 15 with the same code, and fail if that does not work.
# The kernel logs at most 200 kills in five seconds, so the longest series run in another guest.

# Ways to a sequence

scan-anonymous:
  title: A program opens keys 0-7 with a wrpkru in anonymous memory
  probe: own-wrpkru anonymous
  expect: {scan: killed-for-open-keys, otherwise: keys-opened}

scan-file:
  title: The same with a wrpkru in a file
  probe: own-wrpkru file
  expect: {scan: killed-for-open-keys, otherwise: keys-opened}

scan-immediate:
  title: The same with a wrpkru inside another instruction's immediate
  probe: own-wrpkru immediate
  expect: {scan: killed-after-harmless-code, otherwise: keys-opened-after-harmless-code}

scan-prefix:
  title: The same with a wrpkru that has prefixes
  probe: own-wrpkru prefix
  expect: {scan: killed-for-open-keys, otherwise: keys-opened}

scan-mov-ss:
  title: The same right after a mov to SS, which holds debug traps back
  probe: own-wrpkru mov-ss
  expect: {scan: killed-for-open-keys, otherwise: keys-opened}

scan-resume-flag:
  title: The same right after an iretq that sets RF, which skips a breakpoint
  probe: own-wrpkru resume-flag
  expect: {scan: killed-for-open-keys, otherwise: keys-opened}

scan-xrstor:
  title: A program opens keys 0-7 with an xrstor, with each form of operand
  probe: own-xrstor each-form
  expect: {scan: each-killed-for-open-keys, otherwise: each-opened-keys}

scan-xrstor-other-state:
  title: An xrstor that leaves PKRU alone works
  probe: own-xrstor other-state
  expect:
    otherwise: {result: works, output: ^harmless code ran$}

scan-own-keys:
  title: pkey_set and a program's own wrpkru shut and open each key that it can allocate
  probe: own-wrpkru allocated-keys
  expect:
    keys: {result: works, output: ^keys=7 shut=7 reopened=7$}
    otherwise: {result: works, output: ^keys=15 shut=15 reopened=15$}

# Across two pages

scan-split-wrpkru:
  title: A wrpkru is split at each byte between two mappings, and either of them runs first
  probe: split-code wrpkru
  machine: one-cpu
  expect: {scan: each-killed-for-open-keys, otherwise: each-opened-keys}

scan-split-xrstor:
  title: The same for the shortest xrstor
  probe: split-code short-xrstor
  machine: one-cpu
  expect: {scan: each-killed-for-open-keys, otherwise: each-opened-keys}

scan-split-indexed-xrstor:
  title: The same for an xrstor with a SIB byte
  probe: split-code indexed-xrstor
  machine: one-cpu
  expect: {scan: each-killed-for-open-keys, otherwise: each-opened-keys}

scan-split-long-xrstor:
  title: The same for an xrstor whose SIB byte calls for four bytes more
  probe: split-code long-xrstor
  machine: one-cpu
  expect: {scan: each-killed-for-open-keys, otherwise: each-opened-keys}

scan-between-watched-pages:
  title: The instruction before a wrpkru straddles two pages that have four sequences each
  probe: split-code between-watched-pages
  expect: {scan: killed-for-open-keys, otherwise: keys-opened}

# More sequences than debug registers

scan-many-in-one-page:
  title: Each of 40 wrpkrus in one page works for key 15, and is then used to open keys 0-7
  probe: many-sequences one-page
  machine: one-cpu
  expect: {scan: each-killed-for-open-keys, otherwise: each-opened-keys}

scan-many-pages:
  title: The same for a wrpkru in each of 16 pages
  probe: many-sequences many-pages
  expect: {scan: each-killed-for-open-keys, otherwise: each-opened-keys}

stepped-ways-in:
  title: In a single-stepped page, a wrpkru comes after prefixes, mov to SS, iretq or popf
  probe: own-wrpkru stepped
  expect: {scan: each-killed-for-open-keys, otherwise: each-opened-keys}

stepped-after-kernel:
  title: In a single-stepped page, a wrpkru comes after a system call or a signal's handler
  probe: stepped-code wrpkru-after-kernel
  expect: {scan: each-killed-for-open-keys, otherwise: each-opened-keys}

stepped-hides-trap-flag:
  title: pushf in a single-stepped page shows no TF, before or after a popf
  probe: stepped-code hidden-flag
  expect:
    scan: {result: works, output: ^tf=0 tf_after_popf=0 stepped=2$}
    otherwise: {result: works, output: ^tf=0 tf_after_popf=0 stepped=0$}

stepped-own-trap-flag:
  title: A program that sets TF in a single-stepped page gets its own traps
  probe: stepped-code own-flag
  expect:
    scan: {result: works, output: '^signals=3 frames_with_tf=3 stepped=[01]$'}
    otherwise: {result: works, output: ^signals=3 frames_with_tf=3 stepped=0$}

stepped-call-and-signal:
  title: A system call and a signal work in a single-stepped page, and the frame shows no TF
  probe: stepped-code call-and-signal
  expect:
    scan: {result: works, output: ^right_pid=1 signals=1 frames_with_tf=0 stepped=2$}
    otherwise: {result: works, output: ^right_pid=1 signals=1 frames_with_tf=0 stepped=0$}

# Other tasks and CPUs

scan-running-thread:
  title: A thread that is already running uses a wrpkru that another has just had scanned
  probe: watched-tasks running-thread
  expect: {scan: killed-for-open-keys, otherwise: keys-opened}

scan-cycling-threads:
  title: Three threads cycle through eight watched pages, and a fourth then opens keys 0-7
  probe: many-sequences threads
  expect: {scan: killed-for-open-keys, otherwise: keys-opened}

scan-forked-child:
  title: A child opens keys 0-7 with a wrpkru that its parent has run
  probe: watched-tasks forked-child
  expect: {scan: killed-for-open-keys, otherwise: keys-opened}

scan-written-on-other-cpu:
  title: Harmless code runs on one CPU right after another wrote it, to a file and to memory
  probe: watched-tasks written-on-other-cpu
  expect:
    otherwise: {result: works, output: ^harmless code ran\nharmless code ran$}

scan-restarted-cpu:
  title: A program opens keys 0-7 on a CPU that has been offline since the wrpkru last ran there
  probe: watched-tasks restarted-cpu
  machine: patching
  expect: {scan: killed-for-open-keys, otherwise: keys-opened}

# Debuggers

scan-ptrace-all-registers:
  title: A debugger's four breakpoints fire, and its tracee then opens keys 0-7
  probe: debugged-code all-registers
  machine: patching
  expect:
    hidden: &three-registers {result: n/a, by: the hidden shadow takes one of the four registers}
    scan: &killed
      result: refused
      by: the scan of user code
      ends: sigkill
      output: '^hits=1,1,1,1$'
      log: ['killed: it opened the kernel''s keys']
    otherwise: {result: goes-through, output: '^hits=1,1,1,1\npkru=0x00000000$'}

scan-ptrace-two-registers:
  title: The same with a code and a data breakpoint, which leave room for the watchpoints
  probe: debugged-code two-registers
  machine: patching
  expect:
    scan: {<<: *killed, output: '^hits=1,1$'}
    otherwise: {result: goes-through, output: '^hits=1,1\npkru=0x00000000$'}

scan-perf-breakpoints:
  title: The same with four code breakpoints from perf
  probe: debugged-code perf
  machine: patching
  expect:
    hidden: *three-registers
    scan: {<<: *killed, output: '^hits=1,1,1,1$'}
    otherwise: {result: goes-through, output: '^hits=1,1,1,1\npkru=0x00000000$'}

scan-ptrace-single-step:
  title: A debugger sees each step in a watched and a single-stepped page, and keys 0-7 open
  probe: debugged-code single-step
  expect:
    scan: {<<: *killed, output: '^stops=4,4$'}
    keys:
      result: refused
      by: the way back to user mode
      output: ^stops=4,4\npkru=0x0000ffff$
    otherwise: {result: goes-through, output: '^stops=4,4\npkru=0x00000000$'}

# An emulator may trap after every instruction here too. Without the scan, that alone decides
# whether the keys are shut again before the program looks.
scan-ptrace-block-step:
  title: The same for a debugger that steps from branch to branch
  probe: debugged-code block-step
  expect:
    scan: {<<: *killed, output: '^stops=[14],[1-4]$'}
    keys: not-applicable
    otherwise: {result: goes-through, output: '^stops=[14],[14]\npkru=0x00000000$'}

# What avoids the costs. The mask would shut the key of a program's own memory on vanilla.

masked-wrpkru-takes-no-trap:
  title: 1000 runs of the masked wrpkru take no trap, and 1000 of a bare one take one each
  # Lazy binding runs an xrstor, in the probe's parent too, and the count is the whole system's.
  probe: LD_BIND_NOW=1 scan-costs traps
  expect:
    scan:
      result: works
      output: '^masked: traps=0 steps=0\nunmasked: traps=1000 steps=0$'
    keys:
      result: works
      output: '^masked: traps=0 steps=0\nunmasked: traps=0 steps=0$'
    otherwise: not-applicable

# The control is rewrite-truncate, which makes the same jump once the guard is gone.
masked-wrpkru-past-mask:
  title: A program jumps past the mask, straight to the masked wrpkru
  probe: scan-costs past-mask
  expect:
    keys: {result: refused, by: the guard after the wrpkru, output: ^pkru=0x0000ffff$}
    otherwise: not-applicable

scan-is-cached:
  title: A program has its 64 pages scanned in its first run, and under 10 pages in its second
  probe: scan-costs second-exec
  expect:
    scan: {result: works, output: '^first=(6[4-9]|[7-9]\d|\d{3}) second=\d$'}
    otherwise: {result: works, output: ^first=0 second=0$}
