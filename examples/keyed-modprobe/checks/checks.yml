# The fields are those of the project's experiments/checks/checks.yml.

modprobe-path-stray-store:
  title: A stray store changes the path of modprobe
  machine: modprobe
  probe: >-
    insmod stray_store.ko &&
    sh -c 'echo <symbol modprobe_path> >/sys/module/stray_store/parameters/address' &&
    cat /proc/sys/kernel/modprobe
  expect:
    keyed-modprobe: key-refuses-kernel-store
    otherwise: {result: goes-through, output: '^#sbin/modprobe$'}

modprobe-path-sysctl:
  title: Root can still set the path of modprobe
  machine: modprobe
  probe: echo /bin/true >/proc/sys/kernel/modprobe && cat /proc/sys/kernel/modprobe
  expect:
    otherwise: {result: works, output: ^/bin/true$}

# Two checks of the project count the kernel's pages with keys 3-15. The path's page is now one,
# and its alias in the direct map another.

walk-user-keys:
  expect:
    keyed-modprobe:
      result: refused
      by: separate keys
      output: \A(.* kernel_with_other_key=2 user_with_user_key=[1-9]\d* user_with_kernel_key=0\n){3}

walk-finds-damage:
  expect:
    keyed-modprobe:
      result: works
      output: stray_supervisor=1 .* stray_code_key=1 stray_executable=1 .* stray_shadow_key=1 kernel_with_other_key=3\b
