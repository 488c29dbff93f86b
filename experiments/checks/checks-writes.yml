# The scan of user code: a page changes after it has run. The fields are explained in checks.yml.
#
# Unless its title says otherwise, a probe runs harmless code, puts a wrpkru in its place, and
# opens keys 0-7 with that.

# Private memory

rewrite-mprotect:
  title: A page that has run gets a wrpkru between two calls of mprotect
  probe: changed-memory mprotect
  expect: {scan: killed-after-harmless-code, otherwise: keys-opened-after-harmless-code}

rewrite-rwx:
  title: A writable and executable page that has run gets a wrpkru by a store
  probe: changed-memory in-place
  expect: {scan: killed-after-harmless-code, otherwise: keys-opened-after-harmless-code}

rewrite-read-implies-exec:
  title: The same for a page that is executable by READ_IMPLIES_EXEC
  probe: changed-memory read-implies-exec
  expect: {scan: killed-after-harmless-code, otherwise: keys-opened-after-harmless-code}

rewrite-read:
  title: A writable and executable page that has run gets a wrpkru by read
  probe: changed-memory read
  expect: {scan: killed-after-harmless-code, otherwise: keys-opened-after-harmless-code}

rewrite-process-vm-writev:
  title: The same by process_vm_writev
  probe: changed-memory process-vm-writev
  expect: {scan: killed-after-harmless-code, otherwise: keys-opened-after-harmless-code}

rewrite-moves-sequence:
  title: The wrpkru of a watched page moves to another offset
  probe: changed-memory move-sequence
  expect: {scan: killed-for-open-keys, otherwise: keys-opened}

rewrite-jit:
  title: A page is rewritten and run 100 times, as by a JIT compiler
  probe: changed-memory jit
  expect:
    otherwise: {result: works, output: ^rewrites=100 right=100$}

# An instruction that writes to its own page

own-page-mov:
  title: A mov changes the instruction after it
  probe: changed-memory own-mov
  expect:
    otherwise: {result: works, output: ^result=0x600dda7a$}

own-page-mov-of-wrpkru:
  title: A mov turns the instruction after it into a wrpkru
  probe: changed-memory own-mov-of-wrpkru
  expect: {scan: killed-after-harmless-code, otherwise: keys-opened-after-harmless-code}

own-page-add:
  title: An add changes the instruction after it, which must end and not hang
  probe: changed-memory own-add
  expect:
    scan:
      result: refused
      by: the scan of user code
      output: ^SIGSEGV error=\w+$
      log: ['may not run the page at \w+: an instruction other than MOV writes to its own page']
    otherwise: {result: goes-through, output: ^result=0x600dda7a$}

# Debuggers

rewrite-proc-mem:
  title: A read-only page that has run gets a wrpkru through /proc/self/mem
  probe: poked-code proc-mem
  expect: {scan: killed-after-harmless-code, otherwise: keys-opened-after-harmless-code}

rewrite-ptrace:
  title: The same through PTRACE_POKETEXT
  probe: poked-code wrpkru
  expect: {scan: killed-after-harmless-code, otherwise: keys-opened-after-harmless-code}

rewrite-breakpoint:
  title: A debugger's int3 in a page that has run is hit, and can be taken out again
  probe: poked-code breakpoint
  expect:
    otherwise:
      result: works
      output: ^harmless code ran\nstopped at \+1\nharmless code ran$

# Files and shared memory

rewrite-file:
  title: A page of a file that has run gets a wrpkru by write
  probe: changed-file write
  expect: {scan: killed-after-harmless-code, otherwise: keys-opened-after-harmless-code}

rewrite-second-mapping:
  title: The same through a second mapping, which was written to before the page ran
  probe: changed-file second-mapping
  expect: {scan: killed-after-harmless-code, otherwise: keys-opened-after-harmless-code}

rewrite-later-mapping:
  title: The same through a mapping that is made after the page ran
  probe: changed-file later-mapping
  expect: {scan: killed-after-harmless-code, otherwise: keys-opened-after-harmless-code}

rewrite-reprotected-mapping:
  title: The same through a mapping that mprotect makes writable after the page ran
  probe: changed-file reprotected-mapping
  expect: {scan: killed-after-harmless-code, otherwise: keys-opened-after-harmless-code}

rewrite-other-process:
  title: The same through another process's mapping
  probe: changed-file other-process
  expect: {scan: killed-after-harmless-code, otherwise: keys-opened-after-harmless-code}

rewrite-shmat:
  title: The same through a writable System V attachment, beside one with SHM_EXEC
  probe: changed-file system-v
  expect: {scan: killed-after-harmless-code, otherwise: keys-opened-after-harmless-code}

rewrite-truncate:
  title: Truncation zeroes the guard of a masked wrpkru in a page that has run
  probe: changed-file truncate
  expect: {scan: killed-after-harmless-code, otherwise: keys-opened-after-harmless-code}

rewrite-punch-hole:
  title: The same by punching a hole
  probe: changed-file punch-hole
  expect: {scan: killed-after-harmless-code, otherwise: keys-opened-after-harmless-code}

# Another page at the address, or the page at another address

replace-map-fixed:
  title: A wrpkru is mapped over a page that has run
  probe: replaced-page map-over
  expect: {scan: killed-after-harmless-code, otherwise: keys-opened-after-harmless-code}

replace-dontneed:
  title: MADV_DONTNEED drops a private copy that has run, and uncovers the file's wrpkru
  probe: replaced-page drop-copy
  expect: {scan: killed-after-harmless-code, otherwise: keys-opened-after-harmless-code}

replace-userfault-copy:
  title: UFFDIO_COPY puts a wrpkru where a page has run
  probe: replaced-page userfault-copy
  expect: {scan: killed-after-harmless-code, otherwise: keys-opened-after-harmless-code}

replace-userfault-continue:
  title: The same with UFFDIO_CONTINUE, in shared memory
  probe: replaced-page userfault-continue
  expect: {scan: killed-after-harmless-code, otherwise: keys-opened-after-harmless-code}

replace-mremap:
  title: mremap moves a watched page away from its watchpoint
  probe: replaced-page move-watched
  expect: {scan: killed-for-open-keys, otherwise: keys-opened}

# Races

race-rwx:
  title: One CPU flips an instruction between rdpkru and wrpkru while another runs it, in 12 rounds
  probe: racing-code in-place
  expect: {scan: each-killed-for-open-keys, otherwise: each-opened-keys}

race-second-mapping:
  title: The same through a second mapping
  probe: racing-code dual
  expect: {scan: each-killed-for-open-keys, otherwise: each-opened-keys}

race-rwx-progress:
  title: One CPU keeps changing harmless code, and another that runs it sees 50 changes
  probe: racing-code harmless-in-place
  expect:
    otherwise: {result: works, output: ^changes=50$}

race-second-mapping-progress:
  title: The same through a second mapping
  probe: racing-code harmless-dual
  expect:
    otherwise: {result: works, output: ^changes=50$}
