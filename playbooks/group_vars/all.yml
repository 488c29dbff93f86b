---
# Set any of these with -e. An empty value leaves the choice to the profile or the host.
iskios_profile: quick
iskios_variants: ""
iskios_suites: ""
iskios_repetitions: ""
iskios_builds: ""
iskios_accel: auto
iskios_backend: ""
iskios_every_host: false
iskios_host_prepared: false
# Each host then measures the kernel that it runs, and builds none.
iskios_running_kernel: false
# For a Vagrant machine: the file with what `iskios box` printed.
iskios_machine: ""
iskios_measure_options: []
iskios_mirror: "{{ lookup('ansible.builtin.env', 'ISKIOS_MIRROR') }}"
iskios_kernel_tarball: "{{ lookup('ansible.builtin.env', 'ISKIOS_KERNEL_TARBALL') }}"
iskios_phoronix: "{{ lookup('ansible.builtin.env', 'ISKIOS_PHORONIX') }}"
iskios_overlay: "{{ lookup('ansible.builtin.env', 'ISKIOS_OVERLAY') }}"
iskios_buildroot: ""
iskios_no_audit: "{{ lookup('ansible.builtin.env', 'ISKIOS_NO_AUDIT') }}"
iskios_out: "{{ playbook_dir | dirname }}/results/{{ iskios_profile }}"
iskios_controller_command: ["{{ playbook_dir | dirname }}/.venv/bin/iskios"]

# A remote host gets its own copy of the project and sends its raw output back.
# In a task delegated to the controller, plain ansible_connection is the controller's.
iskios_remote: "{{ hostvars[inventory_hostname]['ansible_connection'] | default('ssh') != 'local' }}"
iskios_home: "{{ ansible_facts['user_dir'] }}/.local/share/iskios"
iskios_remote_command: [env, "PYTHONPATH={{ iskios_home }}/code", "{{ iskios_home }}/venv/bin/python", -m, iskios]

# Several hosts share the work.
iskios_shared: "{{ ansible_play_hosts_all | length > 1 and not iskios_running_kernel | bool }}"
iskios_shares: "{{ share_stage.stdout | from_json }}"
iskios_share: "{{ iskios_shares.hosts[inventory_hostname] }}"
iskios_host_suites: "{{ iskios_share.suites | join(',') if iskios_shared | bool else iskios_suites }}"
iskios_measures: "{{ not iskios_shared | bool or iskios_share.suites | length > 0 }}"

iskios_command: "{{ iskios_remote_command if iskios_remote | bool else iskios_controller_command }}"
iskios_host_out: "{{ iskios_home ~ '/runs/' ~ (iskios_out | hash('sha1')) if iskios_remote | bool else iskios_out }}"
iskios_host_tarball: "{{ iskios_home ~ '/linux.tar' if iskios_kernel_tarball and iskios_remote | bool else iskios_kernel_tarball }}"
iskios_host_overlay: "{{ iskios_home ~ '/code/overlay' if iskios_overlay and iskios_remote | bool else iskios_overlay }}"
iskios_environment:
  ISKIOS_OVERLAY: "{{ iskios_host_overlay }}"
  ISKIOS_MIRROR: "{{ iskios_mirror }}"
  ISKIOS_PHORONIX: "{{ iskios_phoronix }}"
  ISKIOS_BACKEND: "{{ iskios_backend }}"
  ISKIOS_BUILDROOT: "{{ iskios_buildroot }}"
  ISKIOS_NO_AUDIT: "{{ iskios_no_audit }}"
  ISKIOS_KERNEL_TARBALL: "{{ iskios_host_tarball }}"
iskios_controller_environment:
  ISKIOS_OVERLAY: "{{ iskios_overlay }}"
iskios_selection:
  - --profile={{ iskios_profile }}
  - --variants={{ iskios_variants }}
  - --suites={{ iskios_suites }}
