// The exact method: one heap at a time, with nothing guessed.
#pragma once

#include <algorithm>
#include <vector>

#include "pair_scans.hpp"
#include "sparse_space.hpp"

namespace sprague::octal {

class ExactMethod {
 public:
  // Returns the value of the first unknown heap.
  Int next_value(const Code& code, const Heaps& heaps, const SparseSpace& space) {
    const Int heap = heaps.known;
    const Int bound = heaps.bound;
    const Value* const values = heaps.values;
    seen_.assign(bound + 1, 0);
    std::uint8_t* const seen = seen_.data();
    for (Int removed : code.to_none) {
      seen[0] |= removed == heap;
    }
    for (Int removed : code.to_one) {
      if (removed < heap) {
        seen[values[heap - removed]] = 1;
      }
    }

    const bool is_sparse = space.is_sparse(heaps);
    const Int marked = 1 + std::min(kMarksPerValue * heaps.largest, heap);
    for (const Split& split : code.splits) {
      const Int total = heap - split.removed;
      mark_pairs(values, total, 1, std::min(marked, split.stop(heap)), seen);
      if (is_sparse) {
        mark_rare_pairs(values, total, space.rare_heaps(), seen);
      }
    }

    for (Int value = 0;; ++value) {
      if (seen[value]) {
        continue;
      }
      // The rare heaps have marked every common value that a split has.
      if (value >= bound || (is_sparse && space.is_common(value, heap))) {
        return value;
      }
      if (!splits_to(code, values, heap, value, marked)) {
        return value;
      }
    }
  }

 private:
  std::vector<std::uint8_t> seen_;
};

}  // namespace sprague::octal
