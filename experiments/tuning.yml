# What the report says about the tuned kernel.

tuned: iskios
baseline: vanilla

# Each variant that switches one optimisation off, and what it then lacks.
optimisations:
  iskios-no-save-once: one shadow check per function
  iskios-no-shared-writes: shared routines for the shadow write
  iskios-no-spread: slots spread over planes and words
  iskios-no-entry-skip: skipping a wrpkru at entry
  iskios-no-hot-inline: profile-guided inlining

# Baselines that have an optimisation too, so that its gain is not put down to the protections.
controls:
  vanilla-hot-inline: the same inlining, no protection

# Each variant that adds a protection, and what it then protects.
options:
  iskios+pt: page tables
  iskios+irq: interrupt frames and saved stack pointers
  iskios+pt+irq: both
options_budget: {variant: iskios+pt+irq, figure: latency geomean, points: 10}

# The columns of the tables of optimisations and of options. Without a benchmark, a figure is the
# suite's geomean.
figures:
  - {title: latency geomean, suite: latency}
  - {title: function bytes, suite: size, benchmark: functions}

# On an emulated clock, a verdict by fewer points than these is marked as a tie.
ties: {row: 2, geomean: 0.3}

# overhead  The tuned kernel's is at most `percent`.
# relative  The tuned kernel's, less that of `less`, is at most `factor` times that of `than`,
#           less that of `than_less`. With `below`, it has to be smaller.
# memory    A thread's stack and shadow are at most `kib`.
# build     Its CPU time is at most `factor` times the baseline's.
targets:
  - title: Latency geomean
    rule: relative
    suite: latency
    than: pkk+xom+ss-swo-inline
    below: true
  - title: Latency geomean, the further goal
    rule: relative
    suite: latency
    than: pkk+xom+ss-swo-inline
    factor: 0.5
  - &share
    title: Shadow stack's share of latency
    rule: relative
    suite: latency
    less: pkk+scan
    than: pkk+xom+ss-swo
    than_less: pkk+xom
    factor: 0.5
  - {<<: *share, title: Shadow stack's share of NGINX, suite: macro, benchmark: nginx}
  - {<<: *share, title: Shadow stack's share of Apache, suite: macro, benchmark: apache}
  - {<<: *share, title: Shadow stack's share of PostMark, suite: macro, benchmark: postmark}
  - {title: Function bytes, rule: overhead, suite: size, benchmark: functions, percent: 40}
  - {title: Stack and shadow per thread, rule: memory, kib: 96}
  - {title: Build time, rule: build, factor: 1.4}
