# Configures one variant's machine from what `iskios box` builds and prints.
require "fileutils"
require "json"
require "open3"
require "socket"

module Iskios
  PROJECT = File.expand_path("../..", __dir__)
  STATE = File.join(File.expand_path(ENV.fetch("VAGRANT_DOTFILE_PATH", ".vagrant"), PROJECT), "iskios")

  def self.program(name)
    path = File.join(PROJECT, ".venv/bin", name)
    File.exist?(path) ? path : abort("error: #{path} is missing\nremedy: run `make setup`")
  end

  # Its progress and its errors go straight to the terminal.
  def self.ask(*arguments)
    command = program("iskios")
    output, status = Open3.capture2([command, command], *arguments)
    status.success? ? JSON.parse(output) : exit(status.exitstatus || 1)
  end

  def self.variants
    @variants ||= ask("variants", "--json").map { |variant| variant["name"] }
  end

  # The machine that a bare `vagrant ssh` means.
  def self.last_started
    latest = Dir.glob("*/facts.json", base: STATE).max_by { |name| File.mtime(File.join(STATE, name)) }
    latest && File.dirname(latest)
  end

  # The provider asks a bridge's DHCP server for the address. A user-mode network has none.
  module Loopback
    def get_ipaddress(_domain = nil)
      "127.0.0.1"
    end
  end

  class Machine
    def initialize(name)
      @name = name
      @folder = File.join(STATE, name)
      @facts_file = File.join(@folder, "facts.json")
    end

    def configure(node)
      node.vm.box = "iskios-box"
      node.vm.box_check_update = false
      node.vm.boot_timeout = 1800
      node.vm.synced_folder ".", "/vagrant", disabled: true
      node.ssh.insert_key = false
      node.vm.provider(:libvirt) { |libvirt| describe_hardware(libvirt) }
      node.vm.provision(:ansible) { |ansible| describe_provisioning(ansible) }

      # A build takes minutes, so only starting a machine may cause one.
      node.trigger.before(%i[up reload], info: "Building #{@name}") do |trigger|
        trigger.ruby do |_, machine|
          prepare(machine) unless machine.state.id == :running && File.exist?(@facts_file)
        end
      end
      node.trigger.after(:destroy) { |trigger| trigger.ruby { FileUtils.rm_rf(@folder) } }
      return unless File.exist?(@facts_file)

      facts = JSON.parse(File.read(@facts_file))
      describe_access(node, facts)
      node.vm.provider(:libvirt) { |libvirt| describe_boot(libvirt, facts) }
    end

    private

    def describe_hardware(libvirt)
      require "vagrant-libvirt/driver"
      VagrantPlugins::ProviderLibvirt::Driver.prepend(Loopback)
      libvirt.uri = ENV.fetch("LIBVIRT_DEFAULT_URI", Process.uid.zero? ? "qemu:///system" : "qemu:///session")
      # Or a session would ask the system's daemon for bridges that it does not use.
      libvirt.system_uri = libvirt.uri
      libvirt.default_prefix = "iskios-"
      libvirt.cpus = 2
      libvirt.memory = 2048
      libvirt.graphics_type = "none"
      # The provider does without its bridge only if it may expect a guest agent.
      libvirt.mgmt_attach = false
      libvirt.qemu_use_agent = true
      libvirt.channel(type: "unix", target_name: "org.qemu.guest_agent.0", target_type: "virtio")
    end

    def describe_provisioning(ansible)
      ansible.playbook = File.join(PROJECT, "playbooks/site.yml")
      ansible.playbook_command = Iskios.program("ansible-playbook")
      ansible.compatibility_mode = "2.0"
      ansible.extra_vars = { iskios_machine: @facts_file }
    end

    def describe_access(config, facts)
      config.vm.box = facts["box_name"]
      config.ssh.port = facts["port"]
      config.ssh.private_key_path = [File.join(@folder, "key")]
    end

    def describe_boot(libvirt, facts)
      kvm = facts["accelerator"] == "kvm"
      libvirt.driver = kvm ? "kvm" : "qemu"
      # The provider's own choice, host-model, can drop protection keys.
      libvirt.cpu_mode = kvm ? "host-passthrough" : "maximum"
      libvirt.kernel = File.join(@folder, "bzImage").encode(xml: :text)
      libvirt.cmd_line = facts["command_line"].encode(xml: :text)
      network = "user,id=user,hostfwd=tcp:127.0.0.1:#{facts['port']}-:22"
      # In a slot that libvirt does not use.
      card = "virtio-net-pci,netdev=user,addr=0x10,romfile="
      libvirt.qemu_args = ["-netdev", network, "-device", card].map { |value| { value: value } }
    end

    # Copies, so that pruning the cache takes nothing from a machine.
    def prepare(machine)
      facts = Iskios.ask("box", @name, "--accel", ENV.fetch("ISKIOS_ACCEL", "auto"))
      FileUtils.mkdir_p(@folder)
      FileUtils.cp(File.join(facts["kernel"], "bzImage"), @folder)
      if machine.state.id == :not_created
        FileUtils.install(facts["private_key"], File.join(@folder, "key"), mode: 0o600)
        facts["port"] = TCPServer.open("127.0.0.1", 0) { |server| server.addr[1] }
      else
        facts.merge!(JSON.parse(File.read(@facts_file)).slice("port", "box_name"))
      end
      File.write(@facts_file, JSON.pretty_generate(facts))
      describe_access(machine.config, facts)
      describe_boot(machine.provider_config, facts)
      add_box(machine, facts) if machine.state.id == :not_created
    end

    # Vagrant would look for the box that the machine had before it was built.
    def add_box(machine, facts)
      boxes = machine.env.boxes
      machine.box = boxes.find(facts["box_name"], :libvirt, "0") ||
                    boxes.add(Pathname.new(facts["box"]), facts["box_name"], "0")
    end
  end
end
