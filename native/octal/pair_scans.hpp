// Scans over the ways to split a total in two. The smaller part runs from `from` up to `stop`.
#pragma once

#include <algorithm>
#include <vector>

#include "code.hpp"
#include "heaps.hpp"

namespace sprague::octal {

// Marking a pair costs as much as comparing so many. So only the first pairs are marked, and a
// value that they miss is looked for among the others.
constexpr Int kScansPerMark = 20;
// Without tuning, so many pairs are marked for each value.
constexpr Int kMarksPerValue = 12;

// Sets seen[values[x] ^ values[total - x]] for each x. The XORs are taken many at a time, which
// leaves one load and one store for each pair.
SPRAGUE_WIDELY_VECTORISED static void mark_pairs(const Value* values, Int total, Int from, Int stop,
                                                 std::uint8_t* __restrict seen) {
  std::uint16_t xors[128];
  for (; from + 128 <= stop; from += 128) {
    const Value* rising = values + from;
    const Value* falling = values + total - from;
    for (Int x = 0; x < 128; ++x) {
      xors[x] = rising[x] ^ falling[-x];
    }
    for (Int x = 0; x < 128; x += 8) {
      for (Int i = 0; i < 8; ++i) {
        seen[xors[x + i]] = 1;
      }
    }
  }
  for (; from < stop; ++from) {
    seen[values[from] ^ values[total - from]] = 1;
  }
}

// Returns whether some x has values[x] ^ values[total - x] == wanted.
SPRAGUE_WIDELY_VECTORISED static bool has_pair(const Value* values, Int total, Int from, Int stop,
                                               Value wanted) {
  for (; from + 256 <= stop; from += 256) {
    const Value* rising = values + from;
    const Value* falling = values + total - from;
    // A minimum vectorises, which an early exit would not.
    std::uint16_t least = 0xffff;
    for (Int x = 0; x < 256; ++x) {
      least = std::min<std::uint16_t>(least, rising[x] ^ falling[-x] ^ wanted);
    }
    if (!least) {
      return true;
    }
  }
  for (; from < stop; ++from) {
    if ((values[from] ^ values[total - from]) == wanted) {
      return true;
    }
  }
  return false;
}

// Does the same, where partners[x] is values[total - x]. Returns about the first such x, or `stop`.
SPRAGUE_WIDELY_VECTORISED static Int scan_mirrored_pairs(const Value* values, const Value* partners,
                                                         Int from, Int stop, Value wanted) {
  for (; from + 256 <= stop; from += 256) {
    std::uint16_t least = 0xffff;
    for (Int x = 0; x < 256; ++x) {
      least = std::min<std::uint16_t>(least, values[from + x] ^ partners[from + x] ^ wanted);
    }
    if (!least) {
      return from;
    }
  }
  std::uint16_t least = 0xffff;
  for (Int x = from; x < stop; ++x) {
    least = std::min<std::uint16_t>(least, values[x] ^ partners[x] ^ wanted);
  }
  return least ? stop : from;
}

// Returns whether a split whose smaller part is at least `from` has this value.
inline bool splits_to(const Code& code, const Value* values, Int heap, Int value, Int from) {
  return std::any_of(code.splits.begin(), code.splits.end(), [&](const Split& split) {
    return has_pair(values, heap - split.removed, from, split.stop(heap), Value(value));
  });
}

// The code may forbid equal parts, so they are left out. Their XOR, 0, is a rare value.
inline void mark_rare_pairs(const Value* values, Int total, const std::vector<Int>& rare_heaps,
                            std::uint8_t* seen) {
  for (Int rare : rare_heaps) {
    if (rare >= total) {
      break;
    }
    if (2 * rare != total) {
      seen[values[rare] ^ values[total - rare]] = 1;
    }
  }
}

}  // namespace sprague::octal
