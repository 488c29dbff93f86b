#include <linux/types.h>

static inline u64 get_unaligned(const void *from) {
  u64 word;

  __builtin_memcpy(&word, from, sizeof(word));
  return word;
}
