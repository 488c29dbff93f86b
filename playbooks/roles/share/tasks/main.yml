---
- name: Share out the builds and the suites  # noqa: run-once[task] (the play's strategy is linear)
  ansible.builtin.command:
    argv: "{{ iskios_controller_command + ['stage', 'share', iskios_out] + iskios_selection + share_options }}"
  vars:
    share_options: >-
      {{ ansible_play_hosts_all | map('regex_replace', '^', '--host=') | list
         + ansible_play_hosts | map('regex_replace', '^', '--reachable=') | list
         + (['--every-host'] if iskios_every_host | bool else []) }}
  delegate_to: localhost
  environment: "{{ iskios_controller_environment }}"
  run_once: true
  register: share_stage
  changed_when: false
