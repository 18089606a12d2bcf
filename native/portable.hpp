// The few things that compilers spell differently.
#pragma once

#include <cstdint>
#include <cstring>

// SPRAGUE_STANDARD leaves out every extension, so that the other branches can be checked with GCC.
#if defined(__GNUC__) && !defined(SPRAGUE_STANDARD)
#define SPRAGUE_GNU
#endif
#if (defined(__SSE2__) || defined(_M_X64)) && !defined(_M_ARM64EC) && !defined(SPRAGUE_STANDARD)
#define SPRAGUE_SSE2
#endif

#ifdef SPRAGUE_SSE2
#include <emmintrin.h>
#endif
#ifdef _MSC_VER
#include <intrin.h>
#endif

// Compiles a function twice, and picks the AVX2 one at run time where the processor has it.
#if defined(__x86_64__) && defined(__GLIBC__) && defined(SPRAGUE_GNU)
#define SPRAGUE_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define SPRAGUE_VECTORISED
#endif

// Adds a third version, for AVX-512. It is for short loops that gain from the wider vectors.
#if defined(__x86_64__) && defined(__GLIBC__) && defined(SPRAGUE_GNU) && __GNUC__ >= 12
#define SPRAGUE_WIDELY_VECTORISED \
  __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define SPRAGUE_WIDELY_VECTORISED SPRAGUE_VECTORISED
#endif

// Inlines every call, so that the AVX2 copy of a function has its own copies of those.
#ifdef SPRAGUE_GNU
#define SPRAGUE_FLATTENED __attribute__((flatten))
#else
#define SPRAGUE_FLATTENED
#endif

namespace sprague {

using Int = std::int64_t;
using Word = std::uint64_t;

#ifdef SPRAGUE_GNU
using FourWords = Word __attribute__((vector_size(32)));
#else
struct FourWords {
  Word items[4];
  Word& operator[](int i) { return items[i]; }
  Word operator[](int i) const { return items[i]; }
  FourWords operator~() const { return {~items[0], ~items[1], ~items[2], ~items[3]}; }
  FourWords operator&(const FourWords& b) const {
    return {items[0] & b[0], items[1] & b[1], items[2] & b[2], items[3] & b[3]};
  }
  void operator|=(const FourWords& b) { *this = ~(~*this & ~b); }
};
#endif

// Eight sets of small numbers. Compilers do not vectorise their shifts unless they are told to.
template <class Bits>
class EightSets {
 public:
  Bits operator[](Int index) const { return sets_[index]; }

  // Adds members[i] ^ flip to set i.
  void add(const Bits* members, Bits flip) {
#ifdef SPRAGUE_GNU
    Vector loaded;
    std::memcpy(&loaded, members, sizeof loaded);
    sets_ |= (Vector{} + 1) << (loaded ^ flip);
#else
    for (int i = 0; i < 8; ++i) {
      sets_[i] |= Bits{1} << (members[i] ^ flip);
    }
#endif
  }

 private:
#ifdef SPRAGUE_GNU
  typedef Bits Vector __attribute__((vector_size(8 * sizeof(Bits))));
#else
  using Vector = Bits[8];
#endif
  Vector sets_ = {};
};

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

// `word` is not 0.
inline int highest_bit(Word word) {
#ifdef _MSC_VER
  unsigned long index;
  _BitScanReverse64(&index, word);
  return int(index);
#else
  return 63 - __builtin_clzll(word);
#endif
}

// Without the instruction, which not every x86-64 has, the built-in would be a library call.
inline int count_bits(Word word) {
  word -= word >> 1 & 0x5555555555555555;
  word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
  return int(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
}

inline void prefetch([[maybe_unused]] const void* address) {
#ifdef SPRAGUE_GNU
  __builtin_prefetch(address);
  // GCC takes a function that only prefetches for one without effects, and drops the calls.
  asm volatile("");
#elif defined(SPRAGUE_SSE2)
  _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#endif
}

// Packs 64 bytes, each 0 or 1, into bits.
inline Word bits_of(const std::uint8_t* flags) {
  Word bits = 0;
#ifdef SPRAGUE_SSE2
  for (int i = 0; i < 64; i += 16) {
    const __m128i sixteen = _mm_loadu_si128(reinterpret_cast<const __m128i*>(flags + i));
    bits |= Word(_mm_movemask_epi8(_mm_slli_epi64(sixteen, 7))) << i;
  }
#else
  for (int i = 0; i < 64; ++i) {
    bits |= Word(flags[i]) << i;
  }
#endif
  return bits;
}

}  // namespace sprague
