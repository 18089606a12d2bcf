// The few things that compilers spell differently.
#pragma once

#include <cstdint>

#ifdef _MSC_VER
#include <intrin.h>
#endif

// Compiles a function twice, and picks the AVX2 one at run time where the processor has it.
#if defined(__x86_64__) && defined(__GLIBC__) && defined(__GNUC__)
#define SPRAGUE_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define SPRAGUE_VECTORISED
#endif

namespace sprague {

using Int = std::int64_t;
using Word = std::uint64_t;

// `word` is not 0.
inline int lowest_bit(Word word) {
#ifdef _MSC_VER
  unsigned long index;
  _BitScanForward64(&index, word);
  return int(index);
#else
  return __builtin_ctzll(word);
#endif
}

}  // namespace sprague
