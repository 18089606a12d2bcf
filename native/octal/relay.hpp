// The exact method on several threads, for games with many rare heaps. A task tries all splits of a
// heap but those that leave one of the last few heaps. One thread adds those, heap by heap.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>
#include <vector>

#include "../helpers.hpp"
#include "pair_scans.hpp"
#include "sparse_space.hpp"

namespace sprague::octal {

// Rare heaps thin out. A split with a common value has a part below `dense_below`, or in the list.
struct RareParts {
  Int dense_below = INT64_MAX;
  std::vector<Int> listed;
};

// Draws the line where scanning costs as much as going through the list. It is at least `least`.
inline RareParts rare_parts_of(const SparseSpace& space, Int least) {
  if (!space.has_mask()) {
    return {};
  }
  const std::vector<Int>& rare = space.rare_heaps();
  const auto cost_from = [&](auto first) {
    return (first == rare.begin() ? 0 : first[-1]) + (rare.end() - first) * kScansPerMark;
  };
  auto best = rare.end();
  for (auto first = rare.begin(); first != rare.end(); ++first) {
    best = cost_from(first) < cost_from(best) ? first : best;
  }
  const Int below = std::max(least, best == rare.begin() ? 0 : best[-1] + 1);
  return {below, {std::lower_bound(rare.begin(), rare.end(), below), rare.end()}};
}

// One run, from the first unknown heap.
class Relay {
 public:
  static bool suits(const Code& code, const Heaps& heaps, const SparseSpace& space) {
    const bool has_few_rare = space.has_mask() && Int(space.rare_heaps().size()) < kFewRareHeaps;
    return !code.splits.empty() && heaps.known > kFirstHeap + code.largest_removal && !has_few_rare;
  }

  // `marks` says how many splits are marked. It is tuned, for the next run too.
  Relay(const Code& code, const Heaps& heaps, const SparseSpace& space, Mirror& mirror, Int stop,
        unsigned threads, std::atomic<Int>& marks)
      : code_(code),
        space_(space),
        rare_parts_(rare_parts_of(space, kLeastRun)),
        values_(heaps.values),
        first_(heaps.known),
        // A rare heap of this run is not listed, so its partner must lie in the dense stretch.
        stop_(first_ + std::min(stop - first_, rare_parts_.dense_below)),
        mirrored_(mirror.update(heaps, stop_)),
        bound_(heaps.bound),
        lead_(kLeadPerThread * threads),
        most_marks_((heaps.known - code.largest_removal) / 2),
        marks_(marks),
        drafts_(lead_, {0, 0, 0, std::vector<std::uint8_t>(bound_ + 1)}) {
    helpers_.start(threads - 1, [this] { return drafts_.help(Drafter{*this}); });
  }

  // Returns the value of the next heap, or -1 if the run is over.
  Int next_value() {
    const Int heap = first_ + drafts_.taken();
    if (heap == stop_) {
      return -1;
    }
    drafts_.offer_below(std::min(drafts_.taken() + lead_, stop_ - first_));
    Draft& draft = drafts_.next(Drafter{*this}, [] { return false; });
    tune_marks(draft);
    const Int value = finished(heap, draft);
    // The drafts have no room for the XORs of a value with one more digit.
    if (value == bound_) {
      return -1;
    }
    values_[heap] = Value(value);
    mirrored_[-heap] = Value(value);
    drafts_.pop();
    return value;
  }

 private:
  // Smaller heaps are too quick to be worth handing over.
  static constexpr Int kFirstHeap = 8192;
  static constexpr Int kFewRareHeaps = 256;
  static constexpr Int kLeastRun = 2048;
  // Starting a scan costs as much as comparing so many pairs.
  static constexpr Int kCostOfAScan = 1000;
  // Marks save scans. It is near the best on all codes if they take so many times as long as those.
  static constexpr Int kMarkingPerScanning = 6;
  static constexpr Int kLeadPerThread = 8;
  static constexpr Int kHeapsPerTuning = 128;

  struct Draft {
    Int value;    // The splits that were tried reach every smaller value, and not this one.
    Int marked;   // The values of the splits with a smaller part below this are in `seen`.
    Int scanned;  // So many splits were compared in the scans that found their value.
    std::vector<std::uint8_t> seen;
  };

  struct Drafter {
    const Relay& relay;
    void operator()(Int task, Draft& draft) const { relay.draw_up(relay.first_ + task, draft); }
  };

  // The heaps that are at least `lead_` back are known.
  void draw_up(Int heap, Draft& draft) const {
    std::fill(draft.seen.begin(), draft.seen.end(), 0);
    for (Int removed : code_.to_one) {
      if (removed >= lead_) {
        draft.seen[values_[heap - removed]] = 1;
      }
    }
    draft.marked = std::clamp(marks_.load(std::memory_order_relaxed), lead_, most_marks_);
    draft.scanned = 0;
    mark_splits(heap, lead_, draft.marked, draft);
    for (const Split& split : code_.splits) {
      mark_rare_pairs(values_, heap - split.removed, rare_parts_.listed, draft.seen.data());
    }
    draft.value = least_unreached(heap, 0, draft);
  }

  void tune_marks(const Draft& draft) {
    surplus_ += kMarkingPerScanning * draft.scanned -
                draft.marked * Int(code_.splits.size()) * kScansPerMark;
    if (drafts_.taken() % kHeapsPerTuning == 0) {
      const Int step = draft.marked / 16 + 1;
      marks_.store(draft.marked + (surplus_ > 0 ? step : -step), std::memory_order_relaxed);
      surplus_ = 0;
    }
  }

  Int finished(Int heap, Draft& draft) const {
    if (!is_reached_lately(heap, draft.value)) {
      return draft.value;
    }
    for (Int removed : code_.to_one) {
      draft.seen[values_[heap - removed]] = 1;
    }
    mark_splits(heap, 1, lead_, draft);
    return least_unreached(heap, draft.value, draft);
  }

  // It writes nothing, so a draft from another thread can stay in that thread's cache.
  bool is_reached_lately(Int heap, Int value) const {
    const auto leaves = [&](Int removed) { return values_[heap - removed] == value; };
    const auto splits = [&](const Split& split) {
      return has_pair(values_, heap - split.removed, 1, lead_, Value(value));
    };
    return value < bound_ && (std::any_of(code_.to_one.begin(), code_.to_one.end(), leaves) ||
                              std::any_of(code_.splits.begin(), code_.splits.end(), splits));
  }

  void mark_splits(Int heap, Int from, Int stop, Draft& draft) const {
    for (const Split& split : code_.splits) {
      mark_pairs(values_, heap - split.removed, from, stop, draft.seen.data());
    }
  }

  // Returns the least value from `value` on that is neither seen nor that of an unmarked split.
  Int least_unreached(Int heap, Int value, Draft& draft) const {
    const std::uint8_t* const seen = draft.seen.data();
    while (true) {
      value =
          static_cast<const std::uint8_t*>(std::memchr(seen + value, 0, bound_ + 1 - value)) - seen;
      if (value == bound_ || !is_scanned_for(heap, value, draft)) {
        return value;
      }
      ++value;
    }
  }

  // Returns whether a split that is not marked has the value.
  bool is_scanned_for(Int heap, Int value, Draft& draft) const {
    const Int limit = space_.is_common(value, heap) ? rare_parts_.dense_below : INT64_MAX;
    Int scanned = 0;
    for (const Split& split : code_.splits) {
      const Value* const partners = mirrored_ - (heap - split.removed);
      const Int stop = std::max(std::min(split.stop(heap), limit), draft.marked);
      const Int end = scan_mirrored_pairs(values_, partners, draft.marked, stop, Value(value));
      scanned += end - draft.marked + kCostOfAScan;
      if (end < stop) {
        draft.scanned += scanned;
        return true;
      }
    }
    return false;
  }

  const Code& code_;
  const SparseSpace space_;  // It is a copy, as the owner changes the other.
  const RareParts rare_parts_;
  Value* const values_;
  const Int first_;
  const Int stop_;
  Value* const mirrored_;
  const Int bound_;
  const Int lead_;
  const Int most_marks_;
  std::atomic<Int>& marks_;
  TaskQueue<Draft> drafts_;
  alignas(64) Int surplus_ = 0;
  Helpers helpers_;  // It comes last, so that its threads end before the rest is destroyed.
};

}  // namespace sprague::octal
