// A guess at what a question about a part will cost. It bears only on the order of the search.
//
// Most questions are soon answered with no. So the search gains most by finding the option whose
// yes is cheapest, and by keeping to compact shapes, which it meets again. The weights were fitted
// to the number of parts searched on boards of 35 to 40 cells. 100 is about a factor of e.
#pragma once

#include "geometry.hpp"

namespace sprague::cram {

// An option in several parts costs less than its largest part would alone.
constexpr int kEffortOfSum = -60;

// `possible` has the values that the table leaves the part, or is 0 if it has not been met.
inline int effort_of(const Geometry& geometry, Cramped part, std::uint32_t possible) {
  const Word free = part.free;
  const Word right = geometry.with_right(free);
  const Word left = geometry.with_left(free);
  const Word below = geometry.with_below(free);
  const Word above = geometry.with_above(free);
  const Word straight =
      free & ((right & left & ~below & ~above) | (below & above & ~right & ~left));
  const Word bent = free & (right ^ left) & (below ^ above);
  const int pairs = count_bits(free & right) + count_bits(free & below);
  const int squares = count_bits(free & right & geometry.with_below(free & right));
  const int enclosed = count_bits(free & right & left & below & above);
  const int size = 15 * pairs + 6 * part.cost() + 11 * count_bits(part.alone);
  const int shape = 12 * enclosed + 12 * count_bits(straight) - 9 * (squares + count_bits(bent));
  const int done = possible ? 37 + 18 * count_bits(~possible & 15) : 0;
  return size + shape - done;
}

}  // namespace sprague::cram
