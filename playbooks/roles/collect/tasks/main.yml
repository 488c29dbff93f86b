---
- name: Turn raw output into measurements and check results
  ansible.builtin.command:
    argv: "{{ iskios_controller_command + ['stage', 'collect', iskios_out] }}"
  register: collect_stage
  changed_when: collect_stage.stdout == "changed"
