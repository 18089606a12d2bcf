// Cram as a game of the nimber search; see catalogue/boards/cram_search.py.
#pragma once

#include "effort.hpp"
#include "geometry.hpp"

namespace sprague::cram {

class Game {
 public:
  using Part = Cramped;

  Game(int height, int width) : geometry_(height, width) {}

  Cramped board_of(Word cells) const { return geometry_.reduced({cells, 0}); }

  int most_moves() const { return kMostMoves; }
  int most_parts() const { return 32; }

  int longest_play(Cramped part) const {
    return (count_bits(part.free) + count_bits(part.alone)) / 2;
  }

  int list_options(Cramped part, Cramped* options) const {
    Word moves[kMostMoves];
    int count = 0;
    const auto lowest = [](Word cells) { return cells & (~cells + 1); };
    for (Word m = part.alone; m; m &= m - 1) {
      moves[count++] = lowest(m);
    }
    for (Word m = part.free & geometry_.with_right(part.free); m; m &= m - 1) {
      moves[count++] = 3 * lowest(m);
    }
    for (Word m = part.free & geometry_.with_below(part.free); m; m &= m - 1) {
      moves[count++] = lowest(m) | geometry_.with_above(lowest(m));
    }
    // Compilers vectorise this loop only if it writes to arrays of words.
    Word free[kMostMoves], alone[kMostMoves];
    for (int o = 0; o < count; ++o) {
      const Cramped option = geometry_.reduced({part.free ^ moves[o], part.alone & ~moves[o]});
      free[o] = option.free;
      alone[o] = option.alone;
    }
    for (int o = 0; o < count; ++o) {
      options[o] = {free[o], alone[o]};
    }
    return count;
  }

  template <class Take>
  void split(Cramped position, int& known, Take take) const {
    const Word lone = position.free & ~geometry_.around(position.free);
    known ^= count_bits(lone) & 1;
    position.free ^= lone;
    while (position.free) {
      const Word cells = geometry_.take_part(position.free);
      if (count_bits(cells) == 2) {
        known ^= 2;  // Two cells that stay may each be covered alone.
      } else if (const Cramped part = geometry_.canonical({cells, cells & position.alone});
                 part.free) {
        take(part);
      }
    }
  }

  int effort(Cramped part, std::uint32_t possible, bool is_of_sum) const {
    return effort_of(geometry_, part, possible) + (is_of_sum ? kEffortOfSum : 0);
  }

 private:
  // A board of 64 cells has at most 112 dominoes.
  static constexpr int kMostMoves = 176;

  Geometry geometry_;
};

}  // namespace sprague::cram
