# One Debian machine for each kernel variant: `vagrant up pkk+xom`, then `vagrant ssh pkk+xom`.
# docs/hosts.md has the requirements and the settings.
require_relative "images/vagrant/machine"

Vagrant.configure("2") do |config|
  Iskios.variants.each do |name|
    config.vm.define(name, autostart: name == "iskios", primary: name == Iskios.last_started) do |node|
      Iskios::Machine.new(name).configure(node)
    end
  end
end
