// Games in which a move needs some cells and removes some; see engines/placements.py.
#include <nanobind/stl/vector.h>

#include <stdexcept>
#include <variant>

#include "binding.hpp"
#include "nimber_search/search.hpp"
#include "placements/game.hpp"

namespace sprague::placements {
namespace {

template <int kWords>
using Solver = nimber_search::Solver<Game<kWords>>;

class Placements {
 public:
  explicit Placements(const Rules& rules)
      : cell_count_(rules.cell_count), solver_(fitting(rules)) {}

  bool has_value(const List& cells, int value, std::size_t bytes, unsigned threads, Pulse& pulse) {
    require_cells(cells, cell_count_);
    const auto ask = [&](auto& solver) {
      return solver.has_value(solver.game().set_of(cells), value, bytes, threads, pulse);
    };
    return std::visit(ask, solver_);
  }

  Word expanded() const {
    return std::visit([](const auto& solver) { return solver.expanded(); }, solver_);
  }

  std::size_t bytes() const {
    return std::visit([](const auto& solver) { return solver.bytes(); }, solver_);
  }

 private:
  using AnySolver = std::variant<Solver<1>, Solver<2>, Solver<4>, Solver<8>>;

  static void require(bool holds) {
    if (!holds) {
      throw std::invalid_argument("the moves do not fit the cells");
    }
  }

  static void require_cells(const List& cells, int count) {
    for (int cell : cells) {
      require(0 <= cell && cell < count);
    }
  }

  static AnySolver fitting(const Rules& rules) {
    const int count = rules.cell_count;
    require(0 <= count && count <= 512 && rules.needs.size() == rules.removes.size());
    require(rules.needs.size() <= nimber_search::kMostMoves);
    require(rules.path_values.size() == rules.cycle_values.size());
    for (const List& needs : rules.needs) {
      require(needs.size() == 1 || needs.size() == 2);
    }
    for (const auto* lists : {&rules.needs, &rules.removes, &rules.symmetries}) {
      for (const List& cells : *lists) {
        require_cells(cells, count);
        require(lists != &rules.symmetries || int(cells.size()) == count);
      }
    }
    if (count <= 64) {
      return Solver<1>(Game<1>(rules));
    }
    if (count <= 128) {
      return Solver<2>(Game<2>(rules));
    }
    if (count <= 256) {
      return Solver<4>(Game<4>(rules));
    }
    return Solver<8>(Game<8>(rules));
  }

  int cell_count_;
  AnySolver solver_;
};

}  // namespace
}  // namespace sprague::placements

namespace sprague {

void bind_placements(nb::module_& module) {
  using placements::List;
  using placements::Placements;
  using Lists = std::vector<List>;
  nb::class_<Placements>(module, "Placements")
      .def("__init__",
           [](Placements* self, int count, Lists needs, Lists removes, Lists symmetries, List paths,
              List cycles) {
             new (self) Placements({count, needs, removes, symmetries, paths, cycles});
           })
      .def_prop_ro("expanded", &Placements::expanded)
      .def_prop_ro("bytes", &Placements::bytes)
      .def("has_value", [](Placements& self, const List& cells, int value, std::size_t bytes,
                           unsigned threads, nb::handle report) {
        Pulse pulse = python_pulse(report);
        nb::gil_scoped_release unlocked;
        return self.has_value(cells, value, bytes, threads, pulse);
      });
}

}  // namespace sprague
