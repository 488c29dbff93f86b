// RUN: echo '# A comment' > %t.txt
// RUN: echo 'hot large 1000' >> %t.txt
// RUN: echo 'hot refuses 1000' >> %t.txt
// RUN: echo 'hot has_large_frame 1000' >> %t.txt
// RUN: echo 'rare large 10' >> %t.txt
// DEFINE: %{load} = -fplugin=%plugin -fpass-plugin=%plugin
// DEFINE: %{clang} = clang -O2 -S -o - %s %{load}
// RUN: %{clang} -mllvm=-iskios-hot-calls=%t.txt | FileCheck %s
// RUN: %{clang} | FileCheck %s --check-prefix=OFF
// RUN: echo 'hot large often' >> %t.txt
// RUN: not %{clang} -mllvm=-iskios-hot-calls=%t.txt 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BAD

// BAD: .txt:6 is not a caller, a callee and a number

void work(void *);

#define FIVE(call) call, call, call, call, call

void large(void) { FIVE(FIVE(work(0))); }

__attribute__((noinline)) void refuses(void) { FIVE(FIVE(work(0))); }

void has_large_frame(void) {
  char buffer[1000];
  FIVE(FIVE(work(buffer)));
}

// CHECK-LABEL: {{^}}hot:
// CHECK-NOT:   {{[[:space:]]}}large
// CHECK:       callq refuses
// CHECK:       has_large_frame
// OFF-LABEL:   {{^}}hot:
// OFF:         callq large
// OFF:         callq refuses
void hot(void) { large(), refuses(), has_large_frame(); }

// CHECK-LABEL: {{^}}rare:
// CHECK:       jmp large
void rare(void) { large(); }

// CHECK-LABEL: {{^}}unlisted:
// CHECK:       jmp large
void unlisted(void) { large(); }
