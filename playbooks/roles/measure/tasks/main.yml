---
- name: Run the benchmarks and the protection checks
  ansible.builtin.command:
    argv: "{{ iskios_command + ['stage', 'measure', iskios_host_out] + iskios_selection + measure_options + iskios_measure_options }}"
  vars:
    measure_options:
      - --host={{ inventory_hostname }}
      - --suites={{ iskios_host_suites }}
      - --accel={{ iskios_accel }}
      - --repetitions={{ iskios_repetitions or 0 }}
      - --builds={{ iskios_builds or 0 }}
      - --{{ '' if iskios_running_kernel | bool else 'no-' }}running-kernel
  register: measure_stage
  changed_when: measure_stage.stdout == "changed"
