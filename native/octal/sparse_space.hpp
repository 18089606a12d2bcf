// The sparse space: a mask that makes values common or rare, and the heaps whose values are rare.
// A split has a common value only if one part is a rare heap.
#pragma once

#include <vector>

#include "code.hpp"
#include "heaps.hpp"

namespace sprague::octal {

class SparseSpace {
 public:
  explicit SparseSpace(const Code& code)
      : parity_offset_(code.least_split()),
        may_use_parity_(code.splits_share_parity()),
        has_splits_(!code.splits.empty()) {}

  bool is_common(Int value, Int heap) const { return is_common_[symbol(value, heap)]; }
  bool is_always_common(Int value) const { return is_common(value, 0) && is_common(value, 1); }

  bool has_mask() const { return mask_; }

  // Returns whether the mask covers a bit of the value, and not only the heap's parity.
  bool has_ranks() const { return mask_ > 1; }

  // The higher bits of a common value decide its lowest bit under the mask. Without that bit it is
  // its rank among the values that are common for the heap. The rank of an XOR is the XOR of ranks.
  Int rank_of(Int value) const {
    const Int below = (Int(1) << lowest_bit(mask_ >> 1)) - 1;
    return (value & below) | (value >> 1 & ~below);
  }

  Int largest_rank(Int largest_value) const {
    Int largest = 0;
    for (Int value = 0; value <= largest_value; ++value) {
      largest = std::max(largest, rank_of(value));
    }
    return largest;
  }

  // They are listed in rising order.
  const std::vector<Int>& rare_heaps() const { return rare_heaps_; }
  Int last_rare() const { return rare_heaps_.empty() ? 0 : rare_heaps_.back(); }

  // Returns whether so few heaps are rare that it pays to try them all.
  bool is_sparse(const Heaps& heaps) const {
    return mask_ && Int(rare_heaps_.size()) * 8 < heaps.known;
  }

  // Takes in the last known heap.
  void record_last(const Heaps& heaps) {
    if (2 * heaps.bound > Int(counts_.size())) {
      counts_.resize(2 * heaps.bound);
      classify();
    }
    const Int heap = heaps.known - 1;
    if (heap == 0) {
      return;
    }
    ++counts_[symbol(heaps.values[heap], heap)];
    if (mask_ && !is_common(heaps.values[heap], heap)) {
      rare_heaps_.push_back(heap);
    }
  }

  // Takes in a heap whose value is common and has been met before.
  void record_common(Int value, Int heap) { ++counts_[symbol(value, heap)]; }

  // Chooses the mask afresh each time the heaps have grown by a quarter.
  void review_mask(const Heaps& heaps) {
    if (heaps.known < next_review_ || !has_splits_) {
      return;
    }
    next_review_ = heaps.known + heaps.known / 4;
    const Int best = best_mask(heaps.known);
    if (best == mask_) {
      return;
    }
    mask_ = best;
    classify();
    rare_heaps_.clear();
    for (Int heap = 1; mask_ && heap < heaps.known; ++heap) {
      if (!is_common(heaps.values[heap], heap)) {
        rare_heaps_.push_back(heap);
      }
    }
  }

 private:
  // A symbol is a value with its heap's parity below it, counted from the removals'.
  Int symbol(Int value, Int heap) const { return 2 * value + ((heap + parity_offset_) & 1); }

  // A symbol is common if it has an odd number of ones under the mask.
  void classify() {
    is_common_.resize(2 * counts_.size());
    for (Int own = 1; own < Int(is_common_.size()); ++own) {
      is_common_[own] = is_common_[own & (own - 1)] ^ bool(own & -own & mask_);
    }
  }

  // Returns the mask under which the fewest heaps are rare, or 0 if over a third would be. The
  // Walsh-Hadamard transform of the counts gives, for each mask, rare heaps less common ones.
  Int best_mask(Int known) const {
    std::vector<Int> sums = counts_;
    for (std::size_t span = 1; span < sums.size(); span *= 2) {
      for (std::size_t i = 0; i < sums.size(); i = (i + span + 1) & ~span) {
        const Int low = sums[i];
        const Int high = sums[i + span];
        sums[i] = low + high;
        sums[i + span] = low - high;
      }
    }
    const Int step = may_use_parity_ ? 1 : 2;
    Int best = 0;
    for (Int mask = 0; mask < Int(sums.size()); mask += step) {
      if (sums[mask] < sums[best]) {
        best = mask;
      }
    }
    const Int rare = (sums[0] + sums[best]) / 2;
    return rare > known / 3 ? 0 : best;
  }

  Int parity_offset_;
  bool may_use_parity_;
  bool has_splits_;
  Int mask_ = 0;  // It is 0 while there is none.
  Int next_review_ = 128;
  std::vector<Int> counts_ = std::vector<Int>(2);  // This many heaps have each symbol.
  std::vector<std::uint8_t> is_common_ = std::vector<std::uint8_t>(4);
  std::vector<Int> rare_heaps_;
};

}  // namespace sprague::octal
