// A game in which a move needs some cells and removes some; see engines/placements.py.
#pragma once

#include <algorithm>
#include <vector>

#include "cells.hpp"

namespace sprague::placements {

using List = std::vector<int>;

struct Rules {
  int cell_count;
  // For each move. It needs one or two cells, and removes at least one of those.
  std::vector<List> needs, removes;
  // Each maps the moves to themselves.
  std::vector<List> symmetries;
  // For each length, the value of a part that is a path or a cycle. They may be empty.
  List path_values, cycle_values;
};

template <int kWords>
class Game {
 public:
  using Part = Cells<kWords>;

  explicit Game(const Rules& rules)
      : moves_from_(rules.cell_count),
        near_(rules.cell_count),
        partners_(rules.cell_count),
        move_count_(int(rules.needs.size())),
        path_values_(rules.path_values),
        cycle_values_(rules.cycle_values) {
    for (int move = 0; move < move_count_; ++move) {
      add_move(rules.needs[move], rules.removes[move]);
    }
    for (const List& images : rules.symmetries) {
      add_symmetry(images);
    }
  }

  static Part set_of(const List& cells) {
    Part set{};
    for (int cell : cells) {
      set.add(cell);
    }
    return set;
  }

  int most_moves() const { return move_count_; }
  int most_parts() const { return int(near_.size()) / 2; }
  int longest_play(const Part& part) const { return part.cost(); }

  int list_options(const Part& part, Part* options) const {
    int count = 0;
    part.for_each([&](int cell) {
      for (const Move& move : moves_from_[cell]) {
        options[count] = part - move.removes;
        count += (move.needs - part).is_empty();
      }
    });
    return count;
  }

  template <class Take>
  void split(Part position, int& known, Take take) const {
    while (!position.is_empty()) {
      const Part part = take_part(position);
      if (const int value = evident_value(part); value >= 0) {
        known ^= value;
      } else if (part.cost() < kLeastSymmetric) {
        take(part);
      } else if (const Part image = canonical(part); !image.is_empty()) {
        take(image);
      }
    }
  }

  // The weights were fitted on grids and random graphs. 100 is about a factor of e.
  int effort(const Part& part, std::uint32_t possible, bool is_of_sum) const {
    int moves = (part & playable_alone_).cost();
    (part & paired_).for_each([&](int cell) { moves += (partners_[cell] & part).cost(); });
    const int done = possible ? 37 + 18 * count_bits(~possible & 15) : 0;
    return 15 * (part.cost() + moves) - done - 60 * is_of_sum;
  }

 private:
  // Smaller parts are seldom images of each other, and are too many to look for that.
  static constexpr int kLeastSymmetric = 24;

  struct Move {
    Part needs, removes;
  };

  // If it is its own inverse, then a move on other cells than `clashing` leaves its image legal.
  struct Symmetry {
    List images;
    Part clashing;
  };

  void add_move(const List& needs, const List& removes) {
    const Move move{set_of(needs), set_of(removes)};
    moves_from_[needs.front()].push_back(move);
    if (needs.size() == 1) {
      playable_alone_.add(needs.front());
    } else {
      paired_.add(needs.front());
      partners_[needs.front()].add(needs.back());
    }
    for (int needed : needs) {
      (move.needs | move.removes).for_each([&](int cell) {
        if (cell != needed) {
          near_[needed].add(cell);
          near_[cell].add(needed);
        }
      });
    }
  }

  void add_symmetry(const List& images) {
    Part clashing{};
    for (int cell = 0; cell < int(images.size()); ++cell) {
      const int image = images[cell];
      if (image == cell || images[image] != cell || near_[cell].has(image)) {
        clashing.add(cell);
      }
    }
    symmetries_.push_back({images, clashing});
  }

  // Takes one connected part out of the position.
  Part take_part(Part& position) const {
    const Part whole = position;
    Part fresh{};
    fresh.add(position.take_lowest());
    while (!fresh.is_empty() && !position.is_empty()) {
      Part reached{};
      fresh.for_each([&](int cell) { reached = reached | near_[cell]; });
      fresh = reached & position;
      position = position - fresh;
    }
    return whole - position;
  }

  // Returns -1 unless the part is a lone cell, a path or a cycle.
  int evident_value(Part part) const {
    const Part whole = part;
    const int size = part.cost();
    if (size == 1) {
      return !(part & playable_alone_).is_empty();
    }
    if (size >= int(path_values_.size())) {
      return -1;
    }
    int ends = 0;
    while (!part.is_empty()) {
      const int degree = (near_[part.take_lowest()] & whole).cost();
      if (degree > 2) {
        return -1;
      }
      ends += degree;
    }
    return (ends < 2 * size ? path_values_ : cycle_values_)[size];
  }

  // The least of a part's images. Empty if the second player wins by mirroring each move.
  Part canonical(const Part& part) const {
    Part least = part;
    for (const Symmetry& symmetry : symmetries_) {
      Part image{};
      part.for_each([&](int cell) { image.add(symmetry.images[cell]); });
      if (image == part && (part & symmetry.clashing).is_empty()) {
        return {};
      }
      least = std::min(least, image);
    }
    return least;
  }

  std::vector<std::vector<Move>> moves_from_;  // Each stands under one cell that it needs.
  std::vector<Part> near_;                     // A move ties each cell that it needs to these.
  std::vector<Part> partners_;                 // A move needs each of `paired_` with these.
  Part playable_alone_{}, paired_{};
  std::vector<Symmetry> symmetries_;
  int move_count_;
  List path_values_, cycle_values_;
};

}  // namespace sprague::placements
