// A set of cells in a few words.
#pragma once

#include <algorithm>

#include "../portable.hpp"

namespace sprague::placements {

template <int kWords>
struct Cells {
  Word words[kWords];

  bool has(int cell) const { return words[cell / 64] >> cell % 64 & 1; }
  void add(int cell) { words[cell / 64] |= Word(1) << cell % 64; }

  Cells operator&(const Cells& other) const {
    return combined(other, [](Word a, Word b) { return a & b; });
  }
  Cells operator|(const Cells& other) const {
    return combined(other, [](Word a, Word b) { return a | b; });
  }
  Cells operator-(const Cells& other) const {
    return combined(other, [](Word a, Word b) { return a & ~b; });
  }
  bool operator==(const Cells& other) const {
    return combined(other, [](Word a, Word b) { return a ^ b; }).is_empty();
  }
  bool operator<(const Cells& other) const {
    return std::lexicographical_compare(words, words + kWords, other.words, other.words + kWords);
  }

  bool is_empty() const {
    Word any = 0;
    for (Word word : words) {
      any |= word;
    }
    return !any;
  }

  int cost() const {
    int count = 0;
    for (Word word : words) {
      count += count_bits(word);
    }
    return count;
  }

  Word hash() const {
    Word hash = 0;
    for (Word word : words) {
      hash = (hash ^ word) * 0x9E3779B97F4A7C15;
      hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93;
    }
    return hash;
  }

  // The set is not empty.
  int take_lowest() {
    int index = 0;
    while (index + 1 < kWords && !words[index]) {
      ++index;
    }
    const int bit = lowest_bit(words[index]);
    words[index] &= words[index] - 1;
    return 64 * index + bit;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (int index = 0; index < kWords; ++index) {
      for (Word left = words[index]; left; left &= left - 1) {
        visit(64 * index + lowest_bit(left));
      }
    }
  }

 private:
  template <class Operation>
  Cells combined(const Cells& other, Operation operation) const {
    Cells result;
    for (int index = 0; index < kWords; ++index) {
      result.words[index] = operation(words[index], other.words[index]);
    }
    return result;
  }
};

}  // namespace sprague::placements
