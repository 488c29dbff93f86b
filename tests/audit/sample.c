/* Something for each part of the plugin to do. */
_Noreturn void panic(void);

__attribute__((noinline)) long leaf(long a, long b, long c, long d) {
  return a * b + c - d;
}

long keeps_arguments_live(long a, long b) {
  return leaf(a, b, b, a) + leaf(b, a, a, b);
}

long through_pointer(long (**table)(long), long a) { return table[1](a) + 1; }

long tail_call(long (**table)(long), long a) { return table[2](a); }

long jump_table(int n, long a) {
  switch (n) {
  case 0:
    return a + 7;
  case 1:
    return a * a;
  case 2:
    return leaf(a, 1, 2, 3) ^ 5;
  case 3:
    return a << n;
  case 4:
    return -a;
  case 5:
    panic();
  }
  return 0;
}

__attribute__((noinline)) long many(long a, long b, long c, long d, long e,
                                    long f, long g, long h) {
  return a + b * c + d * e + f * g + h;
}

long loops_and_pushes(long n, long (*next)(long)) {
  long sum = 0;
  while (n > 0) {
    if (n & 1)
      sum += many(n, sum, 1, 2, 3, 4, n, sum);
    if (sum == 13)
      panic();
    n = next(n);
  }
  return sum;
}

long restores_rsp_from_rbp(long (*use)(char *), long size) {
  return use(__builtin_alloca(size)) + 1;
}

void stop(void) {
  for (;;)
    ;
}
