// DEFINE: %{load} = -fplugin=%plugin -fpass-plugin=%plugin
// DEFINE: %{clang} = clang -O2 -S -o - %s %{load}
// RUN: %{clang} -mllvm=-iskios-page-tables | FileCheck %s
// RUN: %{clang} | FileCheck %s --check-prefix=OFF

// OFF-LABEL: {{^}}by_value:
// OFF-NOT: opened

typedef struct {
  unsigned long pte;
} pte_t;

struct fault {
  long address;
  pte_t seen, *entry;
};

extern pte_t boot_table[512];

#define HELPER static inline __attribute__((always_inline, used))

HELPER unsigned long pkk_load_entry(const void *entry) {
  unsigned long value;
  __asm__ volatile("# opened to load" : "=r"(value) : "r"(entry));
  return value;
}

HELPER void pkk_store_entry(void *entry, unsigned long value) {
  __asm__ volatile("# opened to store" : : "r"(entry), "r"(value));
}

static unsigned long value_of(pte_t entry) { return entry.pte; }

// CHECK-NOT: pkk_load_entry
// CHECK-LABEL: {{^}}by_value:
// CHECK: opened to load
// CHECK-NOT: opened
unsigned long by_value(pte_t *entry) { return value_of(*entry); }

// CHECK-LABEL: {{^}}assigned:
// CHECK: opened to store
// CHECK-NOT: opened
void assigned(pte_t *entry, pte_t value) { *(volatile pte_t *)entry = value; }

// CHECK-LABEL: {{^}}member:
// CHECK: opened to load
// CHECK: opened to store
void member(pte_t *entry) { entry->pte |= 1; }

// CHECK-LABEL: {{^}}kept:
// CHECK: opened to load
// CHECK-NOT: opened
void kept(struct fault *fault) { fault->seen = *fault->entry; }

// CHECK-LABEL: {{^}}of_the_boot:
// CHECK: opened to load
// CHECK-NOT: opened
unsigned long of_the_boot(void) { return value_of(boot_table[3]); }

// CHECK-LABEL: {{^}}no_table:
// CHECK-NOT: opened
unsigned long no_table(struct fault *fault, unsigned long *word) {
  return value_of(fault->seen) + *word;
}
