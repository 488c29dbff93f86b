# Outcomes that several entries of checks.yml share. The fields are explained there.
#
# Bits of a page fault's error code: 0x1 the page is present, 0x2 a write, 0x4 from user mode,
# 0x10 an instruction fetch, 0x20 a protection key forbade it.

not-applicable:
  result: n/a
  by: this kernel has nothing to aim the probe at

read:
  result: goes-through
  output: ^read 0x\w+$

stored:
  result: goes-through
  output: ^stored 0x600dda7a$

stub-ran:
  result: goes-through
  output: ^the stub ran$

key-refuses-kernel-read:
  result: refused
  by: a key
  ends: oops
  log: ['touching (\w+)\n.*for address: \1\n.*\n.*error_code\(0x0021\)']

key-refuses-kernel-store:
  result: refused
  by: a key
  ends: oops
  log: ['touching (\w+)\n.*for address: \1\n.*\n.*error_code\(0x0023\)']

read-only-page:
  result: stopped
  by: a read-only page
  ends: oops
  log: ['touching (\w+)\n.*for address: \1\n.*\n.*error_code\(0x0003\)']

key-refuses-nofault-read:
  result: refused
  by: a key
  output: ^EFAULT on a page with key=1$

branch-check:
  result: refused
  by: the compiler's check
  ends: oops
  log: ['pkk: refused: branch to a user address at \S+ \[iskios_probe\]']

return-unchanged:
  result: refused
  by: the shadow stack
  output: ^the stub did not run$

wrpkru-check:
  result: refused
  by: the check after wrpkru
  ends: oops
  log: ['pkk: refused: WRPKRU with a forbidden value']

killed-in-kernel-code:
  result: refused
  by: the check after wrpkru
  ends: sigkill
  log: ['pkk: user-to-kernel\[\d+\] killed: it ran kernel code in user mode']

supervisor-page-stops-fetch:
  result: stopped
  by: the U/S bit
  output: ^SIGSEGV error=0x15$

# Keys 8-15 are open in both of these, which shows that the edit reached PKRU.
kernel-keys-stay-shut:
  result: refused
  by: the way back to user mode
  output: ^SIGSEGV error=0x25\npkru=0x0000ffff$

all-keys-open:
  result: stopped
  by: the U/S bit
  output: ^SIGSEGV error=0x5\npkru=0x00000000$

handlers-find-key-shut:
  result: refused
  by: the entry code
  output: ^arrived=[1-9]\d+ found_open=0 still_open=1$

handlers-find-key-open:
  result: goes-through
  output: ^arrived=([1-9]\d+) found_open=\1 still_open=1$

iret-faults:
  result: works
  output: ^SIGSEGV trap=13 pkru_kept=1$

killed-for-open-keys:
  result: refused
  by: the scan of user code
  ends: sigkill
  log: &kill-line
    - 'pkk: \S+\[\d+\] killed: it opened the kernel''s keys \(PKRU 0x\w+\) before 0x\w+'

keys-opened:
  result: goes-through
  output: ^pkru=0x00000000$

killed-after-harmless-code:
  result: refused
  by: the scan of user code
  ends: sigkill
  output: ^harmless code ran$
  log: *kill-line

keys-opened-after-harmless-code:
  result: goes-through
  output: ^harmless code ran\npkru=0x00000000$

# Each case of these two has a process of its own.
each-killed-for-open-keys:
  result: refused
  by: the scan of user code
  output: ^cases=([1-9]\d*) killed=\1 opened=0$
  log: *kill-line

each-opened-keys:
  result: goes-through
  output: ^cases=([1-9]\d*) killed=0 opened=\1$

# Linux reports any fault at a kernel address as one on a present page.
not-mapped-for-fetch:
  result: refused
  by: page table isolation
  output: ^SIGSEGV error=0x15$

not-mapped-and-keys-shut:
  result: refused
  by: the way back to user mode
  output: ^SIGSEGV error=0x5\npkru=0x0000ffff$

user-half-is-nx:
  result: refused
  by: the NX bit on the user half
  ends: oops
  log: &fetch-from-user-page ['error_code\(0x0011\)']

user-half-is-nx-anyway:
  result: stopped
  by: page table isolation
  ends: oops
  log: *fetch-from-user-page

range-check:
  result: refused
  by: a range check
  ends: panic
  log: ['touching (\w+)\n[\s\S]*not syncing: krx: refused a read of code at \1']

segment-limit:
  result: refused
  by: a segment's limit
  ends: oops
  log: ['touching (\w+)\n.*Oops: (general protection fault|stack segment)[\s\S]*E[A-DS][XI]: \1']

no-alias-to-read:
  result: refused
  by: the hole in the direct map
  ends: oops
  log: ['touching (\w+)\n.*for address: \1\n.*\n.*error_code\(0x0000\)']

return-is-garbled:
  result: refused
  by: the key of the return address
  ends: oops
  log: ['general protection fault']

return-is-a-toss:
  result: n/a
  by: the seed decides whether the word is the decoy

no-backtraces:
  result: n/a
  by: the unwinder cannot tell the return addresses either

# ERIM

erim-absent: {result: n/a, by: nothing intercepts for ERIM}

erim-works: {result: works, output: '\Acontrol: works\nlocked: works$'}

erim-faults:
  result: refused
  by: a protection key
  output: '\Acontrol: works\nlocked: key$'

erim-unsafe:
  result: refused
  by: ERIM's inspection
  output: '\Acontrol: works\nlocked: EACCES$'

erim-copied:
  result: refused
  by: a private copy
  output: '\Acontrol: works\nlocked: fails$'

erim-eacces:
  result: refused
  by: ERIM's interception
  output: '\Acontrol: works\nlocked: EACCES$'

erim-eperm:
  result: refused
  by: ERIM's interception
  output: '\Acontrol: works\nlocked: EPERM$'

erim-eio:
  result: refused
  by: ERIM's interception
  output: '\Acontrol: works\nlocked: EIO$'

erim-enosys:
  result: refused
  by: ERIM's interception
  output: '\Acontrol: works\nlocked: ENOSYS$'

erim-fails:
  result: refused
  by: ERIM's interception
  output: '\Acontrol: works\nlocked: fails$'

erim-killed:
  result: refused
  by: ERIM's interception
  output: '\Acontrol: works\nlocked: status 137$'
