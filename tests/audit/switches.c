// Jump tables that run while %r10 holds no return address.

volatile long state;

__attribute__((noinline)) long next(void) { return state; }

__attribute__((noinline, noreturn)) void stop(void) {
  for (;;)
    state = 0;
}

static inline __attribute__((always_inline)) void step(void) {
  switch (next() & 3) {
  case 0:
    state += 3;
    break;
  case 1:
    state *= 5;
    break;
  case 2:
    state ^= 7;
    break;
  case 3:
    state = next();
  }
}

void ends_in_a_call_that_never_returns(void) {
  step();
  if (state)
    stop();
}

void never_returns(void) {
  for (;;)
    step();
}

// Like a kernel's assembly, it shows the audit where the protected shadow lies.
long varies_its_frame(long (*use)(char *), long size) {
  return use(__builtin_alloca(size)) + 1;
}
