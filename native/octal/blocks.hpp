// The block method, for when rare heaps have stopped turning up. One thread guesses block after
// block, and keeps what comes before the first wrong guess. Any thread may verify guesses, or try
// the far rare heaps for a block that is yet to be guessed.
#pragma once

#include <algorithm>
#include <vector>

#include "../helpers.hpp"
#include "../supervision.hpp"
#include "guesser.hpp"
#include "verifier.hpp"

namespace sprague::octal {

class BlockMethod {
 public:
  BlockMethod(const Code& code, Heaps& heaps, SparseSpace& space)
      : code_(code), heaps_(heaps), space_(space) {}

  bool suits(Int stop) const {
    return space_.is_sparse(heaps_) && space_.has_ranks() &&
           code_.largest_removal < Guesser::kRingSize && heaps_.known > kFirstHeap &&
           heaps_.known + kLanes <= stop && heaps_.bound <= kMostValues &&
           heaps_.known > std::max(space_.last_rare(), last_setback_) + quiet_heaps();
  }

  // Makes heaps known until a guess fails, or no block fits below `stop`.
  void run(Int stop, unsigned threads, Pulse& pulse) {
    first_ = heaps_.known;
    threads = heaps_.largest > kFewValues ? threads : 1;
    rows_.prepare(code_, heaps_);
    guesser_.prepare(code_, heaps_, space_, rows_, threads > 1);
    verifier_.prepare(code_, heaps_, space_, rows_, stop);
    const Int blocks = (stop - first_) / kLanes;
    const Int guessed =
        guess_and_verify(blocks, threads, [&] { pulse(double(heaps_.known) / stop); });
    accept_below(first_wrong(heaps_.known, guessed));
    if (heaps_.known < first_ + blocks * kLanes) {
      last_setback_ = heaps_.known;
    }
  }

 private:
  static constexpr Int kFirstHeap = 2048;
  static constexpr Int kMostValues = 2048;
  static constexpr Int kBlocksPerCheck = 8;
  static constexpr Int kMostOpenChecks = 8;
  // Verifying stays so many blocks behind, out of the cache lines that are being written.
  static constexpr Int kLag = 16;
  // With so few values there is too little to verify for a second core to gain anything.
  static constexpr Int kFewValues = 64;
  // A run that ends sooner is not worth starting a thread for.
  static constexpr Int kBlocksBeforeHelp = 16;
  static_assert(kBlocksPerCheck * (kMostOpenChecks + 1) + kLag < ValueRows::kBlocksPerPage);

  // Preparing a run is costly, so it waits this long after a rare heap or a failed guess.
  // With thousands of rare heaps it is no faster than the relay until they have long stopped.
  Int quiet_heaps() const {
    const Int rare = Int(space_.rare_heaps().size());
    return 400 + rare * rare / 400;
  }

  // Returns the first heap without a guess, or the first that is known to be wrong.
  template <class Report>
  Int guess_and_verify(Int blocks, unsigned threads, Report report) {
    TaskQueue<Int> checks(kMostOpenChecks, 0);
    TaskQueue<Reached> reaches(Guesser::kLead + 1, guesser_.blank());
    const auto check = [this](Int task, Int& right_below) {
      const Int start = first_ + task * kBlocksPerCheck * kLanes;
      right_below = first_wrong(start, start + kBlocksPerCheck * kLanes);
    };
    const auto reach = [this](Int block, Reached& reached) {
      guesser_.try_far_heaps(rows_.block(block, std::max<Int>(block - Guesser::kLead - 1, 0)),
                             reached);
    };
    Helpers helpers;
    Reached reached = guesser_.blank();
    for (Int block = 0; block < blocks; ++block) {
      if (block == kBlocksBeforeHelp) {
        helpers.start(threads - 1, [&] { return reaches.help(reach) || checks.help(check); });
      }
      if (guesser_.has_far_heaps()) {
        reaches.offer_below(std::min(block + Guesser::kLead + 1, blocks));
        reached = reaches.next(reach, [&] { return checks.help(check); });
        reaches.pop();
      }
      rows_.start_block(block);
      const Int first = first_ + block * kLanes;
      const Int count = guesser_.guess_block(code_, heaps_, rows_, block, first, reached);
      if (count < kLanes) {
        return first + count;
      }
      if (block % kBlocksPerCheck || block < kLag) {
        continue;
      }
      const Int offered = (block - kLag) / kBlocksPerCheck;
      checks.offer_below(offered);
      // At first few checks stay open, so that an early wrong guess wastes little.
      const Int most_open = threads > 1 ? std::min(offered / 4, kMostOpenChecks - 1) : 0;
      while (checks.taken() < offered - most_open || checks.is_next_done()) {
        const Int expected = heaps_.known + kBlocksPerCheck * kLanes;
        accept_below(checks.next(check, [] { return false; }));
        checks.pop();
        if (heaps_.known < expected) {
          return heaps_.known;
        }
        report();
      }
    }
    return first_ + blocks * kLanes;
  }

  // `start` begins a block. Returns the first heap whose guess is wrong, or else `stop`.
  Int first_wrong(Int start, Int stop) const {
    for (Int first = start; first < stop; first += kLanes) {
      const Int count = std::min(kLanes, stop - first);
      const Int block = (first - first_) / kLanes;
      const Int right = verifier_.count_right(code_, heaps_, rows_, block, first, count);
      if (right < count) {
        return first + right;
      }
    }
    return stop;
  }

  void accept_below(Int stop) {
    for (Int heap = heaps_.known; heap < stop; ++heap) {
      space_.record_common(heaps_.values[heap], heap);
    }
    heaps_.known = stop;
  }

  const Code& code_;
  Heaps& heaps_;
  SparseSpace& space_;
  ValueRows rows_;
  Guesser guesser_;
  Verifier verifier_;
  Int first_ = 0;  // The run started at this heap.
  Int last_setback_ = 0;
};

}  // namespace sprague::octal
