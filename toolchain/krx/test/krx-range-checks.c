// DEFINE: %{cc} = clang -O2 -fno-pic -mcmodel=kernel -mno-red-zone -mno-sse \
// DEFINE:   -fplugin=%plugin -mllvm=-verify-machineinstrs -S -o - %s
// DEFINE: %{checked} = %{cc} -mllvm=-krx-range-checks
// RUN: %{checked} -mllvm=-krx-level=0 | FileCheck %s --check-prefixes=ALL,O0
// RUN: %{checked} -mllvm=-krx-level=1 | FileCheck %s --check-prefixes=ALL,O1
// RUN: %{checked} -mllvm=-krx-level=2 | FileCheck %s --check-prefixes=ALL,O2
// RUN: %{checked} | FileCheck %s --check-prefixes=ALL,O3
// RUN: %{checked} -mllvm=-krx-mpx | FileCheck %s --check-prefixes=ALL,MPX
// RUN: %{cc} | not grep krx_limit
// RUN: not %{checked} -mllvm=-krx-level=4 2>&1 | grep 'from 0 to 3'
// RUN: not %{cc} -mllvm=-krx-mpx 2>&1 | grep 'needs -krx-range-checks'

extern long table[], global;
void callee(void);

// ALL-LABEL: two_fields:
// O0:      pushfq
// O0:      leaq {{[0-9]+}}(%rdi), [[SCRATCH:%r..]]
// O0:      cmpq $krx_limit, [[SCRATCH]]
// O0-NEXT: .byte 119
// O0-NEXT: .byte 250
// O0:      popfq
// O0:      cmpq $krx_limit
// O1-NOT:  pushfq
// O1:      leaq {{[0-9]+}}(%rdi), [[SCRATCH:%r..]]
// O1:      cmpq $krx_limit, [[SCRATCH]]
// O2-NOT:  leaq
// O2-COUNT-2: cmpq $krx_limit, %rdi
// O3:      cmpq $krx_limit, %rdi
// O3-NOT:  krx_limit
// MPX:      .byte 242
// MPX-NEXT: .byte 15
// MPX-NEXT: .byte 26
// MPX-NEXT: .byte 199
// MPX-NOT:  .byte
// ALL:     retq
long two_fields(long *object) { return object[1] + object[40]; }

// ALL-LABEL: far_apart:
// O3-DAG: cmpq $krx_limit, %rdi
// O3-DAG: leaq 8000000(%rdi)
long far_apart(long *object) { return object[1] + object[1000000]; }

// ALL-LABEL: indexed:
// O3:  leaq table(,%rdi,8), [[SCRATCH:%r..]]
// O3:  cmpq $krx_limit, [[SCRATCH]]
// MPX: .byte 26
// MPX-NEXT: .byte 4
// MPX-NEXT: .byte 253
// MPX: R_X86_64_32S, table
long indexed(long index) { return table[index]; }

// ALL-LABEL: safe_reads:
// ALL-NOT: {{krx_limit|.byte}}
// ALL: retq
long safe_reads(long *counter) {
  volatile long local = 1;
  ++*counter;
  return local + global;
}

// ALL-LABEL: after_a_call:
// O3: cmpq $krx_limit
// O3: callq callee
// O3: cmpq $krx_limit
long after_a_call(long *object) {
  long first = object[0];
  callee();
  return first + object[1];
}

// ALL-LABEL: on_one_path:
// O3-COUNT-2: cmpq $krx_limit, %rdi
long on_one_path(volatile long *object, int often) {
  if (often)
    global = object[0];
  return object[1];
}

// ALL-LABEL: advancing:
// O2:     Loop Header
// O2:     krx_limit
// O3:     krx_limit
// O3:     Loop Header
// O3-NOT: krx_limit
// ALL:    retq
char *advancing(volatile char *text) {
  while (*text != 1)
    text += 3;
  return (char *)text;
}

// ALL-LABEL: chasing:
// O3: Loop Header
// O3: krx_limit
void **chasing(void **list) {
  while (*list)
    list = *list;
  return list;
}

// ALL-LABEL: in_assembly:
// O2-DAG: cmpq $krx_limit, %rdi
// O2-DAG: cmpq $krx_limit, %rsi
// O2:     movq (%rdi)
// O2-NOT: krx_limit
// O2:     retq
void in_assembly(long *memory, long *pointer, long *written) {
  __asm__ volatile("1: movq %1, %%r8; addq 2*8(%2), %%r8; lock addq %%r8, %0"
                   : "+m"(*written)
                   : "m"(*memory), "r"(pointer)
                   : "r8");
}

// ALL-LABEL: string_in_assembly:
// O2: cmpq $krx_limit, %rsi
// O2: movsb
void string_in_assembly(char *to, char *from, long size) {
  __asm__ volatile("rep; movsb" : "+D"(to), "+S"(from), "+c"(size)::"memory");
}

// ALL-LABEL: per_cpu:
// O3: movq %gs:this_cpu_off(%rip), [[SCRATCH:%r..]]
// O3: leaq ([[SCRATCH]],%rdi), [[SCRATCH]]
// O3: cmpq $krx_limit, [[SCRATCH]]
long per_cpu(long *variable) {
  long value;
  __asm__("movq %%gs:%1, %0" : "=r"(value) : "m"(*variable));
  return value;
}

// ALL-LABEL: through_memory:
// O3: cmpq $krx_limit, %rdi
// O3: jmpq *8(%rdi)
void through_memory(void (**functions)(void)) { functions[1](); }
