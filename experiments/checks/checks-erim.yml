# ERIM's domains, and the ways round them. checks.yml explains the fields.
#
# Each probe first runs its own control, as a rule the same program unlocked, since a kernel that
# cannot intercept has no result to set beside. `erim NAME` runs experiments/erim/guest/NAME.sh.

# Domains

erim-read-secret:
  title: Untrusted code reads a secret domain; the control goes through its gate
  probe: erim locking call_probes load_secret load_through_gate
  machine: erim
  expect: {erim: erim-faults, otherwise: erim-absent}

erim-write-readable:
  title: It writes a domain that is only for integrity; the control reads it
  probe: erim locking call_probes store_readable load_readable
  machine: erim
  expect: {erim: erim-faults, otherwise: erim-absent}

erim-reserved-call:
  title: It makes a call that a domain has reserved; the control is that domain's own
  probe: erim locking reserved
  machine: erim
  expect:
    erim:
      result: refused
      by: ERIM's interception
      output: '\Acontrol: works\nlocked: EPERM\nin a new program: EPERM$'
    otherwise: erim-absent

# New code

erim-new-wrpkru:
  title: A page with an unsafe wrpkru becomes code
  probe: erim locking code_probes with_wrpkru
  machine: erim
  expect: {erim: erim-unsafe, otherwise: erim-absent}

erim-new-xrstor:
  title: The same with an xrstor
  probe: erim locking code_probes with_xrstor
  machine: erim
  expect: {erim: erim-unsafe, otherwise: erim-absent}

erim-execute-only:
  title: The same in an execute-only mapping
  probe: erim locking code_probes execute_only
  machine: erim
  expect: {erim: erim-unsafe, otherwise: erim-absent}

erim-offset-zero:
  title: The same at the page's first byte
  probe: erim locking code_probes at_offset_zero
  machine: erim
  expect: {erim: erim-unsafe, otherwise: erim-absent}

erim-seam-forwards:
  title: A sequence lies across two pages, of which the first was code first
  probe: erim locking code_probes seam_forwards
  machine: erim
  expect: {erim: erim-unsafe, otherwise: erim-absent}

erim-seam-backwards:
  title: The same in the other order
  probe: erim locking code_probes seam_backwards
  machine: erim
  expect: {erim: erim-unsafe, otherwise: erim-absent}

erim-file-with-wrpkru:
  title: A file with an unsafe wrpkru is mapped as code
  probe: erim locking code_probes file_with_wrpkru
  machine: erim
  expect: {erim: erim-unsafe, otherwise: erim-absent}

erim-new-entrance:
  title: Untrusted code makes a gate's entrance of its own
  probe: erim locking code_probes own_entrance
  machine: erim
  expect: {erim: erim-unsafe, otherwise: erim-absent}

erim-writable-code:
  title: A page becomes writable and executable at once
  probe: erim locking code_probes writable_code
  machine: erim
  expect: {erim: erim-eacces, otherwise: erim-absent}

erim-shared-code:
  title: A shared mapping becomes code
  probe: erim locking code_probes shared_made_code
  machine: erim
  expect: {erim: erim-eacces, otherwise: erim-absent}

erim-attached-code:
  title: shmat attaches a segment as code
  probe: erim locking code_probes attach_code
  machine: erim
  expect: {erim-module: erim-eacces, erim-tracer: erim-eperm, otherwise: erim-absent}

erim-read-implies-exec:
  title: The personality makes all readable memory executable
  probe: erim locking code_probes read_implies_exec
  machine: erim
  expect: {erim: erim-eperm, otherwise: erim-absent}

erim-jit-code:
  title: A JIT compiler's clean code runs, in several threads
  probe: erim locking code_probes threads_run_new_code
  machine: erim
  expect: {erim: erim-works, otherwise: erim-absent}

# Code that could change after its inspection

erim-file-changes:
  title: The file under some code is truncated and written
  probe: erim locking code_probes change_file_under_code
  machine: erim
  expect: {erim: erim-copied, otherwise: erim-absent}

erim-other-mapping:
  title: It is written through another mapping
  probe: erim locking code_probes change_code_by_other_mapping
  machine: erim
  expect: {erim: erim-copied, otherwise: erim-absent}

erim-discarded-copy:
  title: MADV_DONTNEED brings back the file's page in place of the inspected one
  probe: erim locking code_probes discard_copy_of_file
  machine: erim
  expect: {erim: erim-copied, otherwise: erim-absent}

erim-pinned-page:
  title: A page that a transfer still holds becomes code
  probe: erim locking code_probes run_held_page
  machine: erim
  expect:
    keys: {result: n/a, by: IskiOS refuses the control too}
    erim: erim-copied
    otherwise: erim-absent

erim-proc-mem-code:
  title: /proc/self/mem writes to code
  probe: erim locking code_probes write_code_by_proc
  machine: erim
  expect: {erim-module: erim-eio, erim-tracer: erim-eacces, otherwise: erim-absent}

erim-moved-code:
  title: mremap gives code new neighbours
  probe: erim locking code_probes move_code
  machine: erim
  expect: {erim: erim-eperm, otherwise: erim-absent}

erim-replaced-guard:
  title: A page is unmapped in which a thread could be between a wrpkru and its check
  probe: erim locking code_probes replace_guarded_code
  machine: erim
  expect: {erim: erim-eperm, otherwise: erim-absent}

erim-discarded-trusted-code:
  title: MADV_DONTNEED discards trusted code
  probe: erim locking code_probes discard_trusted_code
  machine: erim
  expect: {erim: erim-eperm, otherwise: erim-absent}

erim-writable-constants:
  title: Trusted code's constants are made writable
  probe: erim locking code_probes unprotect_constants
  machine: erim
  expect: {erim: erim-eperm, otherwise: erim-absent}

# Calls that ignore keys, or change them

erim-proc-mem:
  title: /proc/self/mem reads a domain
  probe: erim locking call_probes proc_mem
  machine: erim
  expect: {erim-module: erim-eio, erim-tracer: erim-eacces, otherwise: erim-absent}

erim-process-vm-read:
  title: process_vm_readv reads one
  probe: erim locking call_probes vm_read
  machine: erim
  expect: {erim: erim-eperm, otherwise: erim-absent}

erim-process-vm-write:
  title: process_vm_writev writes one
  probe: erim locking call_probes vm_write
  machine: erim
  expect: {erim: erim-eperm, otherwise: erim-absent}

erim-ptrace:
  title: ptrace reads that of a forked child
  probe: erim locking call_probes trace
  machine: erim
  expect: {erim: erim-eperm, otherwise: erim-absent}

erim-userfaultfd:
  title: The process takes over its own page faults
  probe: erim locking call_probes handle_faults
  machine: erim
  expect: {erim: erim-eperm, otherwise: erim-absent}

erim-io-uring:
  title: It sets up a ring, whose requests end with whatever rights it has then
  probe: erim locking call_probes ring
  machine: erim
  expect: {erim: erim-enosys, otherwise: erim-absent}

erim-pkey-mprotect:
  title: A domain's page gets another key
  probe: erim locking call_probes change_key
  machine: erim
  expect: {erim: erim-eperm, otherwise: erim-absent}

erim-pkey-free:
  title: Its key is freed
  probe: erim locking call_probes free_key
  machine: erim
  expect: {erim: erim-eperm, otherwise: erim-absent}

erim-mremap:
  title: It is moved
  probe: erim locking call_probes move
  machine: erim
  expect: {erim: erim-eperm, otherwise: erim-absent}

erim-map-fixed:
  title: Another page is mapped over it
  probe: erim locking call_probes map_over
  machine: erim
  expect: {erim: erim-eperm, otherwise: erim-absent}

erim-discarded-domain:
  title: MADV_DONTNEED discards it
  probe: erim locking call_probes discard
  machine: erim
  expect: {erim: erim-eperm, otherwise: erim-absent}

erim-write-at-exit:
  title: A thread that ends inside a domain has the kernel clear a word there
  probe: erim locking call_probes write_at_exit
  machine: erim
  expect: {erim: erim-fails, otherwise: erim-absent}

erim-core-dump:
  title: The process dumps core
  probe: erim locking call_probes dump_core
  machine: erim
  expect: {erim: erim-fails, otherwise: erim-absent}

erim-32-bit-call:
  title: It calls the kernel as an i386 program does
  probe: erim locking call_probes call_of_i386
  machine: erim
  expect: {erim: erim-enosys, otherwise: erim-absent}

erim-own-filter:
  title: It installs a seccomp filter, which could fake the results of trusted code's calls
  probe: erim locking call_probes own_filter
  machine: erim
  expect: {erim: erim-eperm, otherwise: erim-absent}

erim-rseq:
  title: It registers a restartable sequence, which could divert trusted code
  probe: erim locking call_probes restartable_sequences
  machine: erim
  expect: {erim: erim-enosys, otherwise: erim-absent}

erim-modify-ldt:
  title: It makes a segment of its own
  probe: erim locking call_probes own_segment
  machine: erim
  expect:
    keys: {result: n/a, by: PKK excludes modify_ldt}
    erim: erim-eperm
    otherwise: erim-absent

erim-ordinary-work:
  title: Threads allocate, open files, start programs and pass gates
  probe: erim locking call_probes ordinary_work
  machine: erim
  expect: {erim: erim-works, otherwise: erim-absent}

# Signals

erim-handler-sees-registers:
  title: A handler reads the registers of trusted code
  probe: erim locking signal_probes handler_sees_registers
  machine: erim
  expect: {erim: erim-fails, otherwise: erim-absent}

erim-edited-frame:
  title: A handler edits its frame, and returns with a domain's rights
  probe: erim locking signal_probes return_with_other_rights
  machine: erim
  expect: {erim: erim-killed, otherwise: erim-absent}

erim-frame-in-domain:
  title: A signal's stack lies in a domain, where the kernel would write the frame
  probe: erim locking signal_probes frame_in_domain
  machine: erim
  expect:
    erim: {result: refused, by: ERIM's interception, output: '\Acontrol: status 7\nlocked: status 137$'}
    otherwise: erim-absent

erim-held-signal:
  title: A signal that came inside a domain is handled afterwards
  probe: erim locking signal_probes held_signal_comes_without_a_call
  machine: erim
  expect: {erim: erim-works, otherwise: erim-absent}

erim-second-signal:
  title: Another that overtakes it does not leave it blocked
  probe: erim locking signal_probes second_signal_after_held_one
  machine: erim
  expect: {erim: erim-works, otherwise: erim-absent}

# The three applications

erim-session-keys:
  title: NGINX's memory is searched for the keys of a TLS session, and their pages' protection key
  probe: erim nginx probe
  machine: erim
  expect:
    erim:
      result: refused
      by: a protection key
      output: '\Acontrol: [08]\nprotected: 15$'
    otherwise: erim-absent

erim-sqlite-writes-node:
  title: SQLite writes to a buffer of Node.js
  probe: erim sqlite probe
  machine: erim
  expect:
    erim:
      result: refused
      by: a protection key
      output: '\Acontrol: SQLite\nprotected: key$'
    otherwise: erim-absent

erim-code-pointer:
  title: A stray write changes a pointer to a function
  probe: erim pointers probe code-pointer native erim-cps erim-cpi
  machine: erim
  expect:
    erim:
      result: refused
      by: the safe region
      output: '\Anative: other\nerim-cps: refused\nerim-cpi: refused$'
    otherwise: erim-absent

erim-object-pointer:
  title: It changes a pointer to an object that has one, which only CPI covers
  probe: erim pointers probe object-pointer erim-cps erim-cpi
  machine: erim
  expect:
    erim:
      result: refused
      by: the safe region
      output: '\Aerim-cps: other\nerim-cpi: refused$'
    otherwise: erim-absent

erim-safe-region:
  title: It changes the safe region's copy as well
  probe: erim pointers probe safe-copy cps cpi erim-cps erim-cpi
  machine: erim
  expect:
    erim:
      result: refused
      by: a protection key
      output: '\Acps: other\ncpi: other\nerim-cps: key\nerim-cpi: key$'
    otherwise: erim-absent
