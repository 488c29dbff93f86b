# docs/overlays.md explains the fields.

pkk+modprobe:
  parent: pkk
  description: pkk with the path of modprobe under a spare key
  config: [keyed-modprobe.config]
  files: [files]
  patches: [keyed-modprobe.patch]
  passes: [passes/RefuseDirectStores.cpp]
  boot: spare-keys=on
  protections: [keyed-modprobe]
