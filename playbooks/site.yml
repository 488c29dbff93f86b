---
- name: Build and measure
  hosts: "{{ iskios_hosts | default('all' if groups['all'] else 'localhost') }}"
  gather_subset: [min]
  module_defaults: &keep_arguments_as_typed
    ansible.builtin.command:
      expand_argument_vars: false
  environment: "{{ iskios_environment }}"
  roles:
    - role: host_packages
      when: not iskios_host_prepared | bool
    - role: machine
      when: iskios_machine | length > 0
    - role: install
      when: iskios_remote | bool
    - role: share
      when: iskios_shared | bool
    - build_root
    - role: plugin
      when: not iskios_running_kernel | bool
    - role: spread_builds
      when: iskios_shared | bool
    - role: kernels
      when: iskios_measures | bool and not iskios_running_kernel | bool
    - role: image
      when: iskios_measures | bool
    - role: measure
      when: iskios_measures | bool
    - role: fetch
      when: iskios_remote | bool and iskios_measures | bool

- name: Collect and report
  hosts: localhost
  gather_facts: false
  module_defaults: *keep_arguments_as_typed
  environment: "{{ iskios_controller_environment }}"
  roles:
    - collect
    - report
