# The guests that the checks run in. Each costs one boot for each variant.
#
#   cpus      how many
#   cpu       a QEMU model, which is then always emulated
#   append    more kernel parameters
#   bochs     true for Bochs, with one CPU, in place of QEMU
#   erim      true to add ERIM, its probes and its applications
#   in_turn   true to make emulated CPUs take turns; docs/checks.md says when
#   module    whether the probe module is loaded
#   packages  more packages of the build root (toolchain/packages.lock). The libraries that they
#             need come with them, but packages with their data must be named.

two-cpus:
  cpus: 2

# For probes that make the kernel patch its own code, as a first perf event or breakpoint does.
patching:
  cpus: 2
  in_turn: true

# Shares its boot with the check of init_pkru=, which nothing else here depends on.
one-cpu:
  append: init_pkru=0

# The paper's CPU, on which Linux runs VERW before each return to user mode and clears the
# branch history in each system call.
skylake:
  cpu: Skylake-Server
  append: mitigations=auto mds=full spectre_v2=auto spectre_bhi=on
  module: false

# Debian's Node.js reads the node-* packages when it starts.
jits:
  cpus: 2
  module: false
  packages: [luajit, nodejs, node-acorn, node-cjs-module-lexer, node-undici]

no-keys:
  cpu: max,-pku
  module: false

nopku:
  append: nopku
  module: false

# QEMU's software CPU ignores the limits of data segments.
bochs:
  bochs: true

no-mpx:
  cpu: max,-mpx
  module: false

# Tracers leave executable pages behind, which the walks would count.
tracing:
  cpus: 2
  in_turn: true
  module: false

erim:
  cpus: 2
  module: false
  erim: true
