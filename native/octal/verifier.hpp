// Verifies a guessed block. A guess is right exactly if the heap reaches every smaller rare value.
// Verifying only reads, so threads may take different blocks at once.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "pair_scans.hpp"
#include "sparse_space.hpp"
#include "value_rows.hpp"

namespace sprague::octal {

class Verifier {
 public:
  // Starts a run, by choosing for each rare value the loads that are likeliest to show it.
  // The choice bears only on speed. The rows must be prepared first.
  void prepare(const Code& code, const Heaps& heaps, const SparseSpace& space,
               const ValueRows& rows, Int stop) {
    const std::vector<Distances> distances = small_parts(code, heaps, stop);
    const std::vector<Int> frequent = rows.frequent_values();
    witnesses_.assign(heaps.largest + 1, {});
    rare_lanes_.assign(heaps.largest + 1, 0);
    for (Int value = 0; value <= heaps.largest; ++value) {
      if (space.is_always_common(value)) {
        continue;
      }
      // Lane 0 of every block has the parity of the run's first heap.
      rare_lanes_[value] = (space.is_common(value, heaps.known) ? 0 : kEvenLanes) |
                           (space.is_common(value, heaps.known + 1) ? 0 : ~kEvenLanes);
      for (Int removed : code.to_one) {
        ValueRows::add_load(witnesses_[value], value, removed - code.least_split());
      }
      for (int residue = 0; residue < 8; ++residue) {
        add_witnesses(value, residue, distances, frequent);
      }
    }
  }

  // Returns how many of the `guessed` heaps from `first` are right, up to the first wrong one.
  SPRAGUE_VECTORISED Int count_right(const Code& code, const Heaps& heaps, const ValueRows& rows,
                                     Int block, Int first, Int guessed) const {
    const std::uint8_t* const bits = rows.block(block, block);
    Lanes above;  // These heaps were guessed to have more than `value`.
    for (Int value = heaps.largest; value >= 0; --value) {
      const Word rare = rare_lanes_[value];
      Lanes wanted;
      for (int i = 0; i < 4; ++i) {
        wanted.words[i] = above.words[i] & rare;
      }
      wanted.words[3] &= kLanesOfLastWord;
      witness(bits, witnesses_[value], wanted);
      // Where no witness showed the value, every split is tried.
      for (int i = 0; i < 4; ++i) {
        for (Word left = wanted.words[i]; left; left &= left - 1) {
          const Int lane = 64 * i + lowest_bit(left);
          if (lane < guessed && !splits_to(code, heaps.values, first + lane, value, 1)) {
            guessed = lane;
          }
        }
      }
      rows.add_heaps_worth(value, bits, above);
    }
    return guessed;
  }

 private:
  static constexpr Int kWitnessesPerShift = 400;

  // These say how far below a lane's total the larger part lies, grouped modulo 8.
  using Distances = std::array<std::vector<Int>, 8>;

  // Returns, for each value, the distances of the splits whose smaller part has it.
  static std::vector<Distances> small_parts(const Code& code, const Heaps& heaps, Int stop) {
    const Int least_split = code.least_split();
    const Int below_half = (heaps.known - least_split - code.largest_removal) / 2 - 1;
    const Int last = std::min({ValueRows::kWindow, below_half, stop - heaps.known + 1024});
    std::vector<Distances> distances(heaps.bound);
    for (Int part = 1; part <= last; ++part) {
      for (const Split& split : code.splits) {
        const Int back = part + split.removed - least_split;
        distances[heaps.values[part]][back & 7].push_back(back);
      }
    }
    return distances;
  }

  // A rare value is likeliest as the XOR of a small heap's value and a frequent one.
  void add_witnesses(Int value, int residue, const std::vector<Distances>& distances,
                     const std::vector<Int>& frequent) {
    Loads& loads = witnesses_[value];
    Int room = kWitnessesPerShift;
    for (Int partner : frequent) {
      const std::vector<Int>& backs = distances[partner ^ value][residue];
      // They are spread out, since in a nearly periodic game neighbours witness the same heaps.
      const std::size_t step = backs.size() / (kWitnessesPerShift / 4) + 1;
      for (std::size_t i = 0; i < backs.size(); i += step) {
        ValueRows::add_load(loads, partner, backs[i]);
        --room;
        if (room == 0) {
          return;
        }
      }
    }
  }

  std::vector<Word> rare_lanes_;  // Item v has the lanes in which v is rare.
  std::vector<Loads> witnesses_;  // Item v shows heaps that reach v, though not all that do.
};

}  // namespace sprague::octal
