// SPDX-License-Identifier: MIT
// The search for 0f 01 ef, and for 0f ae with a memory operand and reg field 5.
#include <erim.h>
#include <immintrin.h>

enum { ESCAPE = 0x0f, WRPKRU_GROUP = 0x01, XRSTOR_GROUP = 0xae, LENGTH = 3 };
enum { BLOCK = 128 };

static bool is_sequence(const uint8_t *at) {
  if (at[0] != ESCAPE)
    return false;
  if (at[1] == WRPKRU_GROUP)
    return at[2] == 0xef;
  return at[1] == XRSTOR_GROUP && (at[2] & 0x38) == 0x28 && at[2] < 0xc0;
}

// Defines a function that passes over the blocks in which no 0f is followed by
// one of the two groups.
#define SKIPPER(name, isa, width, mask_of)                                     \
  __attribute__((target(isa))) static size_t name(const uint8_t *code,         \
                                                  size_t size, size_t at) {    \
    typedef uint8_t bytes __attribute__((vector_size(width), aligned(1)));     \
    for (; at + BLOCK < size; at += BLOCK) {                                   \
      bytes hits = {0};                                                        \
      _Pragma("GCC unroll 8") for (size_t i = 0; i < BLOCK; i += width) {      \
        bytes first = *(const bytes *)(code + at + i);                         \
        bytes second = *(const bytes *)(code + at + i + 1);                    \
        hits |= (bytes)((first == (uint8_t)ESCAPE) &                           \
                        ((second == (uint8_t)WRPKRU_GROUP) |                   \
                         (second == (uint8_t)XRSTOR_GROUP)));                  \
      }                                                                        \
      if (mask_of(hits))                                                       \
        break;                                                                 \
    }                                                                          \
    return at;                                                                 \
  }

#define ANY_OF_16(hits) _mm_movemask_epi8((__m128i)(hits))
#define ANY_OF_32(hits) _mm256_movemask_epi8((__m256i)(hits))
SKIPPER(skip_with_sse2, "sse2", 16, ANY_OF_16)
SKIPPER(skip_with_avx2, "avx2", 32, ANY_OF_32)

size_t erim_find(const void *start, size_t size, size_t at) {
  const uint8_t *code = start;
  bool has_avx2 = __builtin_cpu_supports("avx2");
  while (size >= LENGTH && at <= size - LENGTH) {
    at = has_avx2 ? skip_with_avx2(code, size, at)
                  : skip_with_sse2(code, size, at);
    for (size_t end = at + BLOCK; at < end && at <= size - LENGTH; at++)
      if (is_sequence(code + at))
        return at;
  }
  return size;
}
