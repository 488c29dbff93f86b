# The kernels that can be built and measured.
#
#   config      fragments in config/, over tinyconfig; a later one overrides an earlier one
#   append      boot parameters; variants that differ only here share one build
#   boot        words that the kernel's "pkk:" or "krx:" line must hold
#   traits      what else changes the outcome of a check
#   patched     false for Linux without PKK or kR^X
#   series      krx for the patches in krx/, in place of ours
#   arch        i386 for a 32-bit kernel, whose guests get Debian's i386 programs
#   paper       iskios-2019 to boot as that paper's kernels did, and be judged by its claims
#   hot_inline  true to inline the calls in hot-calls.txt

# The 2021 paper. Its prototype did not scan user code, so these boot without the scan.

vanilla:
  description: Unpatched Linux from the same compiler and base configuration
  patched: false
  config: [base]

pkk:
  description: Protection keys isolate the kernel and stand in for SMAP and SMEP
  config: [base, pkk, smep]
  append: [pkk.xom=off, pkk.scan=off]
  boot: keys=on smap=on smep=on xom=off shadow-stack=off swo=off inline=default scan=off

pkk-nosmep:
  description: pkk without the compiler's checks on indirect branches and returns
  config: [base, pkk, nosmep]
  append: [pkk.xom=off, pkk.scan=off]
  boot: keys=on smap=on smep=off xom=off shadow-stack=off swo=off inline=default scan=off

pkk+xom:
  description: pkk with execute-only kernel code
  config: [base, pkk, smep]
  append: [pkk.xom=on, pkk.scan=off]
  boot: keys=on smap=on smep=on xom=on shadow-stack=off swo=off inline=default scan=off

pkk+ss:
  description: pkk with a shadow stack that is written at every call
  config: [base, pkk, smep, ss]
  append: [pkk.xom=off, pkk.scan=off]
  boot: keys=on smap=on smep=on xom=off shadow-stack=on swo=off inline=default scan=off

pkk+ss-swo:
  description: pkk+ss that skips a shadow write when the slot already holds the value
  config: [base, pkk, smep, ss, swo]
  append: [pkk.xom=off, pkk.scan=off]
  boot: keys=on smap=on smep=on xom=off shadow-stack=on swo=on inline=default scan=off

pkk+ss-swo-inline:
  description: pkk+ss-swo with an inlining threshold of 8000
  config: [base, pkk, smep, ss, swo, inline]
  append: [pkk.xom=off, pkk.scan=off]
  boot: keys=on smap=on smep=on xom=off shadow-stack=on swo=on inline=8000 scan=off

pkk+xom+ss:
  description: pkk+xom with a shadow stack that is written at every call
  config: [base, pkk, smep, ss]
  append: [pkk.xom=on, pkk.scan=off]
  boot: keys=on smap=on smep=on xom=on shadow-stack=on swo=off inline=default scan=off

pkk+xom+ss-swo:
  description: pkk+xom+ss that skips a shadow write when the slot already holds the value
  config: [base, pkk, smep, ss, swo]
  append: [pkk.xom=on, pkk.scan=off]
  boot: keys=on smap=on smep=on xom=on shadow-stack=on swo=on inline=default scan=off

pkk+xom+ss-swo-inline:
  description: pkk+xom+ss-swo with an inlining threshold of 8000
  config: [base, pkk, smep, ss, swo, inline]
  append: [pkk.xom=on, pkk.scan=off]
  boot: keys=on smap=on smep=on xom=on shadow-stack=on swo=on inline=8000 scan=off

# Ours

pkk+scan:
  description: pkk with the scan of user code
  config: [base, pkk, smep]
  append: [pkk.xom=off]
  boot: keys=on smap=on smep=on xom=off shadow-stack=off swo=off inline=default scan=on

iskios:
  description: Every protection, tuned. The variant to use
  config: [base, pkk, smep, ss, swo, save-once, shared-writes, spread, entry-skip]
  hot_inline: true
  boot: >-
    keys=on smap=on smep=on xom=on shadow-stack=on swo=on inline=default scan=on
    save-once=on shared-writes=on planes=4 entry-skip=on

iskios+pt:
  description: iskios with a key on the page tables
  config: [base, pkk, smep, ss, swo, save-once, shared-writes, spread, entry-skip, pt]
  hot_inline: true
  boot: >-
    keys=on smap=on smep=on xom=on shadow-stack=on swo=on inline=default scan=on
    save-once=on shared-writes=on planes=4 entry-skip=on pt=on

iskios+irq:
  description: iskios with interrupt frames and saved stack pointers on the shadow
  config: [base, pkk, smep, ss, swo, save-once, shared-writes, spread, entry-skip, irq]
  hot_inline: true
  boot: >-
    keys=on smap=on smep=on xom=on shadow-stack=on swo=on inline=default scan=on
    save-once=on shared-writes=on planes=4 entry-skip=on irq=on

iskios+pt+irq:
  description: iskios with both
  config: [base, pkk, smep, ss, swo, save-once, shared-writes, spread, entry-skip, pt, irq]
  hot_inline: true
  boot: >-
    keys=on smap=on smep=on xom=on shadow-stack=on swo=on inline=default scan=on
    save-once=on shared-writes=on planes=4 entry-skip=on pt=on irq=on

# What each optimisation buys, for the profile `tuning`

iskios-no-save-once:
  description: iskios with a save and a reload at every call
  config: [base, pkk, smep, ss, swo, shared-writes, spread, entry-skip]
  hot_inline: true
  boot: >-
    keys=on smap=on smep=on xom=on shadow-stack=on swo=on inline=default scan=on
    shared-writes=on planes=4 entry-skip=on

iskios-no-shared-writes:
  description: iskios with the shadow write repeated at every save
  config: [base, pkk, smep, ss, swo, save-once, spread, entry-skip]
  hot_inline: true
  boot: >-
    keys=on smap=on smep=on xom=on shadow-stack=on swo=on inline=default scan=on
    save-once=on planes=4 entry-skip=on

iskios-no-spread:
  description: iskios with one shadow for each stack
  config: [base, pkk, smep, ss, swo, save-once, shared-writes, entry-skip]
  hot_inline: true
  boot: >-
    keys=on smap=on smep=on xom=on shadow-stack=on swo=on inline=default scan=on
    save-once=on shared-writes=on entry-skip=on

iskios-no-entry-skip:
  description: iskios with the user's PKRU written at every entry
  config: [base, pkk, smep, ss, swo, save-once, shared-writes, spread]
  hot_inline: true
  boot: >-
    keys=on smap=on smep=on xom=on shadow-stack=on swo=on inline=default scan=on
    save-once=on shared-writes=on planes=4

iskios-no-hot-inline:
  description: iskios with the compiler's own inlining only
  config: [base, pkk, smep, ss, swo, save-once, shared-writes, spread, entry-skip]
  boot: >-
    keys=on smap=on smep=on xom=on shadow-stack=on swo=on inline=default scan=on
    save-once=on shared-writes=on planes=4 entry-skip=on

vanilla-hot-inline:
  description: vanilla with the inlining of iskios
  patched: false
  config: [base]
  hot_inline: true

# The 2019 paper

vanilla-kaslr:
  description: Unpatched Linux with KASLR, the baseline of the 2019 paper
  paper: iskios-2019
  patched: false
  config: [base, kaslr-pti]
  append: [pti=off]

pti:
  description: vanilla-kaslr with page table isolation
  paper: iskios-2019
  patched: false
  config: [base, kaslr-pti]
  append: [pti=on]
  traits: [pti]

pti+xom:
  description: Protection keys over page table isolation, and execute-only kernel code
  paper: iskios-2019
  config: [base, kaslr-pti, pkk, over-pti]
  boot: keys=on smap=on smep=nx xom=on shadow-stack=off swo=off inline=default scan=off over-pti=on

pti+xom+cph:
  description: pti+xom with pads of traps that hide the code behind each pointer
  paper: iskios-2019
  config: [base, kaslr-pti, pkk, over-pti, pads]
  boot: >-
    keys=on smap=on smep=nx xom=on shadow-stack=off swo=off inline=default scan=off
    over-pti=on pads=on

pti+xom+cph+ss:
  description: pti+xom+cph with a shadow stack that every function writes on entry
  paper: iskios-2019
  config: [base, kaslr-pti, pkk, over-pti, pads, ss, callee-saves]
  boot: >-
    keys=on smap=on smep=nx xom=on shadow-stack=on swo=off inline=default scan=off
    over-pti=on pads=on callee-saves=on

pti+xom+cph+ss-lfo:
  description: pti+xom+cph+ss in which a function that makes no call writes nothing
  paper: iskios-2019
  config: [base, kaslr-pti, pkk, over-pti, pads, ss, callee-saves, lfo]
  boot: >-
    keys=on smap=on smep=nx xom=on shadow-stack=on swo=off inline=default scan=off
    over-pti=on pads=on callee-saves=on lfo=on

pti+xom+cph+ss-lfo-swo:
  description: pti+xom+cph+ss-lfo that skips a shadow write when the slot already holds the value
  paper: iskios-2019
  config: [base, kaslr-pti, pkk, over-pti, pads, ss, callee-saves, lfo, swo]
  boot: >-
    keys=on smap=on smep=nx xom=on shadow-stack=on swo=on inline=default scan=off
    over-pti=on pads=on callee-saves=on lfo=on

pti+xom+cph+ss-lfo-swo+pt+irq:
  description: pti+xom+cph+ss-lfo-swo with the two protections that the paper only designs
  paper: iskios-2019
  config: [base, kaslr-pti, pkk, over-pti, pads, ss, callee-saves, lfo, swo, pt, irq]
  boot: >-
    keys=on smap=on smep=nx xom=on shadow-stack=on swo=on inline=default scan=off
    over-pti=on pads=on callee-saves=on lfo=on pt=on irq=on

# swo and entry-skip spare it most of the wrpkru that its assembly would still run.
pti+xom+cph+hss-lfo:
  description: pti+xom+cph+ss-lfo with a shadow stack that is hidden but writable. Only a baseline
  paper: iskios-2019
  config: [base, kaslr-pti, pkk, over-pti, pads, ss, callee-saves, lfo, hidden, swo, entry-skip]
  boot: >-
    keys=on smap=on smep=nx xom=on shadow-stack=on swo=on inline=default scan=off
    over-pti=on pads=on callee-saves=on lfo=on hidden=on entry-skip=on

# kR^X. All have its layout, with the code above the data.

krx-sfi-O0:
  description: A range check before every read, which saves the flags and computes the address
  series: krx
  config: [base, krx, krx-sfi, krx-O0]
  boot: layout=on range-checks=on mpx=off level=0 shuffle=off xor-keys=off decoys=off

krx-sfi-O1:
  description: krx-sfi-O0 that saves the flags only where they are needed
  series: krx
  config: [base, krx, krx-sfi, krx-O1]
  boot: layout=on range-checks=on mpx=off level=1 shuffle=off xor-keys=off decoys=off

krx-sfi-O2:
  description: krx-sfi-O1 that compares a base register as it is
  series: krx
  config: [base, krx, krx-sfi, krx-O2]
  boot: layout=on range-checks=on mpx=off level=2 shuffle=off xor-keys=off decoys=off

krx-sfi-O3:
  description: krx-sfi-O2 in which one check serves many reads
  series: krx
  config: [base, krx, krx-sfi]
  boot: layout=on range-checks=on mpx=off level=3 shuffle=off xor-keys=off decoys=off

krx-sfi:
  description: The same as krx-sfi-O3
  series: krx
  config: [base, krx, krx-sfi]
  boot: layout=on range-checks=on mpx=off level=3 shuffle=off xor-keys=off decoys=off

krx-mpx:
  description: The checks of krx-sfi as MPX's bndcu
  series: krx
  config: [base, krx, krx-mpx]
  boot: layout=on range-checks=on mpx=on level=3 shuffle=off xor-keys=off decoys=off

krx-d:
  description: Shuffled functions and blocks, and a decoy beside each return address. No checks
  series: krx
  config: [base, krx, krx-shuffle, krx-decoys]
  boot: layout=on range-checks=off mpx=off shuffle=on xor-keys=off decoys=on

krx-x:
  description: Shuffled functions and blocks, and encrypted return addresses. No checks
  series: krx
  config: [base, krx, krx-shuffle, krx-xor]
  boot: layout=on range-checks=off mpx=off shuffle=on xor-keys=on decoys=off

krx-sfi+d:
  description: krx-sfi with krx-d
  series: krx
  config: [base, krx, krx-sfi, krx-shuffle, krx-decoys]
  boot: layout=on range-checks=on mpx=off level=3 shuffle=on xor-keys=off decoys=on

krx-sfi+x:
  description: krx-sfi with krx-x
  series: krx
  config: [base, krx, krx-sfi, krx-shuffle, krx-xor]
  boot: layout=on range-checks=on mpx=off level=3 shuffle=on xor-keys=on decoys=off

krx-mpx+d:
  description: krx-mpx with krx-d
  series: krx
  config: [base, krx, krx-mpx, krx-shuffle, krx-decoys]
  boot: layout=on range-checks=on mpx=on level=3 shuffle=on xor-keys=off decoys=on

krx-mpx+x:
  description: krx-mpx with krx-x
  series: krx
  config: [base, krx, krx-mpx, krx-shuffle, krx-xor]
  boot: layout=on range-checks=on mpx=on level=3 shuffle=on xor-keys=on decoys=off

krx-sfi+x-tracing:
  description: krx-sfi+x with ftrace and kprobes
  series: krx
  traits: [tracing]
  config: [base, tracing, krx, krx-sfi, krx-shuffle, krx-xor]
  boot: layout=on range-checks=on mpx=off level=3 shuffle=on xor-keys=on decoys=off

# kR^X on 32-bit, where the CPU checks the reads against the limits of segments

vanilla-32:
  description: Unpatched Linux for i386, the baseline of the three below
  patched: false
  arch: i386
  config: [base, i386]

krx-seg:
  description: The layout of kR^X, with data segments that end below the code
  series: krx
  arch: i386
  config: [base, i386, krx]
  boot: layout=on segments=on range-checks=off mpx=off shuffle=off xor-keys=off decoys=off

krx-seg+d:
  description: krx-seg with the shuffling and the decoys of krx-d
  series: krx
  arch: i386
  config: [base, i386, krx, krx-shuffle, krx-decoys]
  boot: layout=on segments=on range-checks=off mpx=off shuffle=on xor-keys=off decoys=on

krx-seg+x:
  description: krx-seg with the shuffling and the keys of krx-x
  series: krx
  arch: i386
  config: [base, i386, krx, krx-shuffle, krx-xor]
  boot: layout=on segments=on range-checks=off mpx=off shuffle=on xor-keys=on decoys=off

# ERIM's two ways to intercept. The fragment `erim` brings the patches in erim/ with it.

erim-module:
  description: vanilla with ERIM's security module
  patched: false
  config: [base, erim, ldt]
  traits: [erim, erim-module, 32-bit, ldt]

erim-tracer:
  description: The same kernel with the module off, where erim-run intercepts through seccomp
  patched: false
  config: [base, erim, ldt]
  append: [lsm=capability]
  traits: [erim, erim-tracer, 32-bit, ldt]

iskios+erim-module:
  description: iskios with ERIM's security module
  config: [base, erim, pkk, smep, ss, swo, save-once, shared-writes, spread, entry-skip]
  hot_inline: true
  traits: [erim, erim-module, 32-bit]
  boot: >-
    keys=on smap=on smep=on xom=on shadow-stack=on swo=on inline=default scan=on
    save-once=on shared-writes=on planes=4 entry-skip=on

# With a machine's devices and Linux's larger features, for the profile `compatibility`

vanilla-full:
  description: vanilla with devices, tracing, BPF, KASLR, KPTI, preemption and 32-bit programs
  patched: false
  config: [base, machine, features]
  traits: [32-bit]

iskios-full:
  description: iskios with the features of vanilla-full
  config: [base, machine, features, pkk, smep, ss, swo, save-once, shared-writes, spread, entry-skip]
  hot_inline: true
  traits: [32-bit]
  boot: >-
    keys=on smap=on smep=on xom=on shadow-stack=on swo=on inline=default scan=on
    save-once=on shared-writes=on planes=4 entry-skip=on

pkk+xom+ss-swo-inline-full:
  description: pkk+xom+ss-swo-inline with the features of vanilla-full
  config: [base, machine, features, pkk, smep, ss, swo, inline]
  traits: [32-bit]
  append: [pkk.xom=on, pkk.scan=off]
  boot: keys=on smap=on smep=on xom=on shadow-stack=on swo=on inline=8000 scan=off

iskios+pt+irq-full:
  description: iskios+pt+irq with the features of vanilla-full
  config: [base, machine, features, pkk, smep, ss, swo, save-once, shared-writes, spread, entry-skip,
           pt, irq]
  hot_inline: true
  traits: [32-bit]
  boot: >-
    keys=on smap=on smep=on xom=on shadow-stack=on swo=on inline=default scan=on
    save-once=on shared-writes=on planes=4 entry-skip=on pt=on irq=on
