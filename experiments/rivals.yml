# The report's comparison of kR^X with IskiOS. Every cell comes from the run.

baseline: vanilla
ours: [pkk+xom, iskios]
theirs: [krx-sfi-O3, krx-sfi, krx-mpx, krx-sfi+d, krx-sfi+x, krx-mpx+d, krx-mpx+x]

figures:
  - {title: latency, suite: latency}
  - {title: bandwidth, suite: bandwidth}
  - {title: applications, suite: macro-krx}
  - {title: code size, suite: size, benchmark: functions}

# Each with the protection checks that try it.
attacks:
  Read code: [read-code, read-module-code, read-code-nofault]
  Read code from assembly: [read-code-memcpy, read-code-inline-assembly, read-code-bit]
  Read code through the direct map: [read-code-alias, read-module-code-alias]
  Read the tables that point into code: [read-exception-table, read-jump-table, read-module-jump-table]
  Find code from a leaked pointer: [leaked-function-pointer, leaked-return-address]
  Read return addresses from the stack: [stacked-return-addresses]
  Overwrite a return address: [overwrite-return, race-returns]
  Make the kernel run user code: [kernel-calls-user, kernel-jumps-to-user, kernel-returns-to-user]
  Make the kernel touch user memory: [kernel-reads-user, kernel-writes-user]
  Reach kernel memory from a program: [user-reads-kernel, user-writes-kernel, user-runs-own-wrpkru]
