# Linux's own selftests. docs/compatibility.md explains the fields.
kind: compatibility
benchmarks:
  x86:
    script: selftests
    arguments: [x86]
    selftests: [x86]
    # QEMU 7.2 pops a program's far return as the supervisor, and unpatched Linux then oopses.
    append: clearcpuid=smap
    seconds: 300
  mm-keys:
    script: selftests
    arguments: [mm, protection_keys_64, protection_keys_32, pkey_sighandler_tests_64,
                pkey_sighandler_tests_32, user_keys_64, user_keys_32]
    selftests: [mm]
    memory_mib: 1536
    seconds: 400
  # The programs of run_vmtests.sh that need neither NUMA, swap, a test module nor gigabytes.
  mm:
    script: selftests
    arguments: [mm, cow, gup_longterm, gup_test -u, gup_test -a, hugepage-mmap, hugepage-mremap,
                hugepage-shm, hugetlb-madvise, ksm_functional_tests, madv_populate,
                map_fixed_noreplace, map_hugetlb, map_populate, mdwe_test, memfd_secret, mkdirty,
                mlock2-tests, mlock-random-test, mrelease_test, mremap_dontunmap, mremap_test,
                mseal_test, pagemap_ioctl, seal_elf, soft-dirty, uffd-unit-tests,
                va_high_addr_switch]
    selftests: [mm]
    files: [usr/lib/x86_64-linux-gnu/libcap.so.2, usr/lib/x86_64-linux-gnu/libnuma.so.1]
    memory_mib: 1536
    seconds: 600
  seccomp:
    script: selftests
    arguments: [seccomp, seccomp_bpf]
    selftests: [seccomp]
    files: [usr/lib/x86_64-linux-gnu/libcap.so.2, usr/lib/x86_64-linux-gnu/libgcc_s.so.1]
    seconds: 120
  futex: {script: selftests, arguments: [futex], selftests: [futex], virtual_time: true, seconds: 120}
  ptrace: {script: selftests, arguments: [ptrace], selftests: [ptrace], seconds: 120}
  exec:
    script: selftests
    arguments: [exec]
    selftests: [exec]
    files: [usr/bin/getconf, usr/bin/perl, usr/bin/python3, usr/bin/python3.11,
            usr/lib/python3.11/**/*.py]
    seconds: 120
  timers:
    script: selftests
    arguments: [timers]
    selftests: [timers]
    files: [usr/lib/x86_64-linux-gnu/libgcc_s.so.1]
    virtual_time: true
    seconds: 600
  # With fewer threads and rounds than run_param_test.sh and basic_percpu_ops_test, which take
  # hours under emulation.
  rseq:
    script: selftests
    arguments: [rseq, basic_test, param_test_mm_cid -T l -t 8 -r 1000,
                param_test -T s -t 8 -r 1000 -8 -1 -k -m 2, param_test -T l -t 8 -r 1000 -7 -1 -y -m 2,
                param_test -T b -t 8 -r 1000, param_test -T m -t 8 -r 1000,
                param_test -T i -t 8 -r 1000, param_test -T r -t 8 -r 1000,
                param_test_mm_cid -T s -t 8 -r 1000, param_test_compare_twice -T l -t 8 -r 1000]
    selftests: [rseq]
    seconds: 120
  sigaltstack: {script: selftests, arguments: [sigaltstack], selftests: [sigaltstack], seconds: 60}
  lkdtm: {script: selftests, arguments: [lkdtm], selftests: [lkdtm], provokes_oopses: true, seconds: 600}
