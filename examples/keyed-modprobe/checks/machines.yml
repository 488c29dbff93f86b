# A boot of its own: the project's checks would count a module that stays loaded as stray code.
modprobe:
  module: false
