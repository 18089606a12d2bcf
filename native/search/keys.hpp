// A position's numbers, packed into a few words.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "../portable.hpp"

namespace sprague::search {

// Why a search has stopped. The first five are what a compiled rule returns, and
// engines/compiled/kernel.py has the same list.
enum class Stop {
  kNone,
  kRaises,
  kLongText,
  kLargeMember,
  kTooMuchWork,
  kOrderMatters,
  kCycle,
  kLargeValue,
  kWideKey,
  kMemory,
  kFalling,
  kSplits,
};

template <int kWords>
using Key = std::array<Word, kWords>;

template <std::size_t kWords>
bool is_same(const std::array<Word, kWords>& a, const std::array<Word, kWords>& b) {
  Word difference = 0;
  for (std::size_t i = 0; i < kWords; ++i) {
    difference |= a[i] ^ b[i];
  }
  return !difference;
}

inline Word mixed(Word word) {
  word *= 0x9E3779B97F4A7C15;
  return (word ^ word >> 32) * 0xD6E8FEB86659FD93;
}

template <std::size_t kWords>
Word hash_of(const std::array<Word, kWords>& key) {
  Word hash = 0;
  for (Word word : key) {
    hash = mixed(hash ^ word);
  }
  return hash;
}

// Each number is written in Elias's gamma code, so small ones take few bits, and no widths need be
// known in advance. Every code has a one in it, so the zeros that fill the key end it.
template <int kWords>
Key<kWords> packed(const Int* numbers, Int count) {
  Word words[kWords + 3] = {};
  int used = 0;
  for (Int i = 0; i < count; ++i) {
    // Signs alternate, so that -1 is short too.
    const Word code = (Word(numbers[i]) << 1 ^ Word(numbers[i] >> 63)) + 1;
    if (!code) {
      throw Stop::kRaises;
    }
    const int zeros = highest_bit(code);
    const Word turned = (code ^ Word(1) << zeros) << 1 | 1;
    const int start = used + zeros;
    words[start / 64] |= turned << start % 64;
    words[start / 64 + 1] |= turned >> 1 >> (63 - start % 64);
    used = start + zeros + 1;
    if (used > 64 * kWords) {
      throw Stop::kWideKey;
    }
  }
  Key<kWords> key;
  std::copy_n(words, kWords, key.begin());
  return key;
}

template <std::size_t kWords>
void unpack(const std::array<Word, kWords>& key, std::vector<Int>& numbers) {
  Word words[kWords + 2] = {};
  std::copy(key.begin(), key.end(), words);
  const auto bits_from = [&](int start) {
    return words[start / 64] >> start % 64 | words[start / 64 + 1] << 1 << (63 - start % 64);
  };
  numbers.clear();
  for (int used = 0; bits_from(used);) {
    const int zeros = lowest_bit(bits_from(used));
    const Word high = Word(1) << zeros;
    const Word zigzag = (high | (bits_from(used + zeros) >> 1 & (high - 1))) - 1;
    numbers.push_back(Int(zigzag >> 1 ^ (Word(0) - (zigzag & 1))));
    used += 2 * zeros + 1;
  }
}

}  // namespace sprague::search
