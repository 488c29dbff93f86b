# Results that differ from unpatched Linux's because the design forces them to.
#
#   reason     the design rule
#   only_with  the word of a variant's boot line that brings it about
#   tests      expressions for SUITE/PART/TEST, each with the result that the rule gives it

eight-user-keys:
  reason: >-
    Keys 0-7 are the kernel's and stay shut in user mode, and key 8 is the default.
    protection_keys expects a signal handler to open all sixteen. Of its tests that user_keys runs
    alone, the 17th expects key 8 to be unallocated, and the 21st sets keys 0-7 through ptrace.
    The third of pkey_sighandler_tests writes a constant that shuts key 8, and its handler then ends
    the program with 0, before the test in which the 32-bit one crashes on unpatched Linux.
  only_with: keys=on
  tests:
    selftests/mm-keys/protection_keys_(32|64): fail
    selftests/mm-keys/user_keys_(32|64)(#17|#21)?: fail
    selftests/mm-keys/pkey_sighandler_tests_(32|64)#[3-5]: missing
    selftests/mm-keys/pkey_sighandler_tests_32: pass

opening-the-kernels-keys-is-fatal:
  reason: >-
    A program that opens keys 0-7 is killed. pkey_sighandler_tests writes constants to PKRU, and the
    16th test of protection_keys zeroes it with XRSTOR.
  only_with: scan=on
  tests:
    selftests/mm-keys/pkey_sighandler_tests_(32|64): fail
    selftests/mm-keys/pkey_sighandler_tests_(32|64)#[1-5]: missing
    selftests/mm-keys/user_keys_(32|64)#16: fail

no-hardware-smep:
  reason: Kernel code lies on user pages, so CR4.SMEP is off and the compiler's checks stand in.
  only_with: keys=on
  tests:
    selftests/lkdtm/UNSET_SMEP\.sh: fail
