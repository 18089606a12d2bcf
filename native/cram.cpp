// Cram on boards of up to 64 cells; see catalogue/boards/cram_search.py.
#include <stdexcept>

#include "binding.hpp"
#include "cram/game.hpp"
#include "nimber_search/search.hpp"

namespace sprague {

void bind_cram(nb::module_& module) {
  using Cram = nimber_search::Solver<cram::Game>;
  nb::class_<Cram>(module, "Cram")
      .def("__init__",
           [](Cram* self, int height, int width) {
             if (height < 1 || width < 1 || Int(height) * width > 64) {
               throw std::invalid_argument("the board is too large");
             }
             new (self) Cram(cram::Game(height, width));
           })
      .def("has_value", [](Cram& self, Word cells, int value, std::size_t bytes, unsigned threads,
                           nb::handle report) {
        Pulse pulse = python_pulse(report);
        nb::gil_scoped_release unlocked;
        // Of the boards that could last 32 moves, one is a strip worth under 10, and the others
        // are worth 0.
        return value >= 0 && value <= nimber_search::kLargeValue &&
               self.has_value(self.game().board_of(cells), value, bytes, threads, pulse);
      });
}

}  // namespace sprague
