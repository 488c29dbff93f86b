---
- name: Provision a machine that runs one of our kernels
  vars:
    machine_facts: "{{ lookup('ansible.builtin.file', iskios_machine) | from_json }}"
  become: true
  block:
    - name: Read the kernel's log
      ansible.builtin.command:
        argv: [journalctl, --dmesg, --output=cat]
      register: machine_log
      changed_when: false

    - name: Make sure that it runs the variant
      ansible.builtin.assert:
        that:
          - ansible_facts['kernel'] == machine_facts.release
          - machine_log.stdout_lines | select('match', 'pkk. keys=') | join(' ') | split | select('search', '=') | sort
            == machine_facts.boot.split() | sort
        quiet: true

    - name: Install the kernel's configuration
      ansible.builtin.copy:
        src: "{{ machine_facts.kernel }}/.config"
        dest: /boot/config-{{ machine_facts.release }}
        mode: "0644"

    - name: Install its modules
      ansible.builtin.copy:
        src: "{{ machine_facts.kernel }}/modules/"
        dest: /lib/modules/{{ machine_facts.release }}/kernel/
        mode: "0644"
      when: (machine_facts.kernel ~ '/modules') is directory
      register: machine_modules

    # Not only after a change, which `copy` does not always report for a folder.
    - name: Index them
      ansible.builtin.command:
        argv: [depmod]
      when: machine_modules is not skipped
      changed_when: false

- name: Leave building and measuring to the host
  ansible.builtin.meta: end_host
