---
- name: Pack the project
  ansible.builtin.command:
    argv: "{{ iskios_controller_command + ['stage', 'bundle'] }}"
  delegate_to: localhost
  environment: "{{ iskios_controller_environment }}"
  register: install_bundle
  changed_when: false

- name: Copy the project
  ansible.builtin.copy:
    src: "{{ install_bundle.stdout }}"
    dest: "{{ iskios_home }}/"
    mode: "0644"
  register: install_copy

- name: Leave no file of an older version
  when: install_copy is changed  # noqa: no-handler (the next task needs the files)
  block:
    - name: Remove the older version
      ansible.builtin.file:
        path: "{{ iskios_home }}/code"
        state: absent

    - name: Make the project's folder
      ansible.builtin.file:
        path: "{{ iskios_home }}/code"
        state: directory
        mode: "0755"

- name: Unpack the project
  ansible.builtin.unarchive:
    src: "{{ install_copy.dest }}"
    dest: "{{ iskios_home }}/code"
    remote_src: true
    creates: "{{ iskios_home }}/code/iskios"

- name: Make a Python environment
  ansible.builtin.command:
    argv: ["{{ ansible_facts['python']['executable'] }}", -m, venv, "{{ iskios_home }}/venv"]
    creates: "{{ iskios_home }}/venv/bin/pip"

- name: Install the Python packages
  ansible.builtin.command:
    argv:
      - "{{ iskios_home }}/venv/bin/pip"
      - install
      - --require-hashes
      - --requirement={{ iskios_home }}/code/iskios/data/requirements/run.txt
  register: install_pip
  changed_when: '"Successfully installed" in install_pip.stdout'

- name: Copy the kernel tarball
  ansible.builtin.copy:
    src: "{{ iskios_kernel_tarball }}"
    dest: "{{ iskios_host_tarball }}"
    decrypt: false
    mode: "0644"
  when: iskios_kernel_tarball | length > 0
