# Long loads. docs/compatibility.md explains the fields.
kind: compatibility
benchmarks:
  two-cpus: &classes
    script: stress
    arguments: [classes, "1800"]
    files: [usr/bin/stress-ng]
    memory_mib: 1024
    seconds: 2700
  four-cpus: {<<: *classes, cpus: 4}
  threads: {script: stress, arguments: [short-lived-threads], seconds: 900}
  events: {script: stress, arguments: [out-of-memory, module-loads, cpu-hotplug], seconds: 600}
  stack-overflow:
    script: stress
    arguments: [overflow]
    panic: TASK stack guard page was hit
    seconds: 60
