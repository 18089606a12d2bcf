// The memoised search of a compiled rule. This file chooses the width of the keys, and binds the
// methods in search/. See engines/compiled/search.py.
#include <nanobind/stl/vector.h>

#include <stdexcept>
#include <variant>

#include "binding.hpp"
#include "search/depth_first.hpp"
#include "search/exploration.hpp"

namespace sprague::search {
namespace {

using Position = std::vector<Int>;
using Constants = nb::ndarray<const Int, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Rows = nb::ndarray<const Int, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

constexpr int kMostWords = 8;

// A method that can stop returns the Stop's number, negated.
class Search {
 public:
  Search(std::uintptr_t address, Constants constants, Format format, bool misere)
      : rule_(address, constants.data(), constants.size(), format), misere_(misere) {}

  std::size_t size() const {
    return std::visit([](const auto& table) { return table.size(); }, table_);
  }

  Int steps() const { return rule_.total_steps(); }

  int find(const Position& position) const {
    try {
      return std::visit([&](const auto& table) { return find_in(table, position); }, table_);
    } catch (Stop) {
      return 0;
    }
  }

  // Settles `count` positions of `width` numbers each, and writes what is known of them.
  int settle(const Int* numbers, Int count, Int width, int most, std::int32_t* known,
             std::size_t most_bytes, Pulse& pulse) {
    if (rule_.format.is_one_number && width != 1) {
      throw std::invalid_argument("a position is one number");
    }
    most = std::clamp(most, 0, kLargestValue);
    const auto settle_all = [&](auto& table) {
      settle_in(table, numbers, count, width, most, known, most_bytes, pulse);
    };
    while (true) {
      try {
        std::visit(settle_all, table_);
        return 0;
      } catch (Stop stop) {
        if (stop == Stop::kWideKey) {
          stop = std::visit([&](auto& table) { return widen(table, most_bytes); }, table_);
        }
        if (stop != Stop::kNone) {
          return -int(stop);
        }
      }
    }
  }

  // Returns -1 unless an exploration has numbered the position.
  Vertex vertex(const Position& position) const {
    const auto find = [&](const auto& numbered) {
      return numbered.find(key_for<std::decay_t<decltype(numbered)>::kKeyWords>(position));
    };
    try {
      return std::visit(find, exploration_);
    } catch (Stop) {
      return -1;
    }
  }

  // The root has no number yet. One that fails forgets the numbers of the earlier ones.
  int explore(const Position& root, Vertex first, Batch& batch, std::size_t most_bytes,
              Pulse& pulse) {
    const auto explore_in = [&](auto& numbered) {
      const auto key = key_for<std::decay_t<decltype(numbered)>::kKeyWords>(root);
      batch = numbered.explore(rule_, key, first, most_bytes, pulse);
    };
    while (true) {
      const std::size_t width = exploration_.index();
      auto numbered = std::exchange(exploration_, {});
      try {
        std::visit(explore_in, numbered);
        exploration_ = std::move(numbered);
        return 0;
      } catch (Stop stop) {
        if (stop != Stop::kWideKey || width == 2) {
          return -int(stop);
        }
        exploration_ = width ? AnyExploration(Exploration<kMostWords>()) : Exploration<2>();
      }
    }
  }

  int list_options(const Position& position, std::vector<std::vector<Position>>& options) {
    try {
      rule_.run(position.data());
    } catch (Stop stop) {
      return -int(stop);
    }
    std::vector<Position> parts;
    rule_.read([&](Numbers part) { parts.emplace_back(part.first, part.first + part.count); },
               [&] { options.push_back(std::exchange(parts, {})); });
    return 0;
  }

  // Returns about so many of the positions that have been met, from all over the table.
  std::vector<Position> sample(std::size_t count) const {
    std::vector<Position> positions;
    const auto keep = [&](const auto& key, Knowledge) {
      numbers_of(key, rule_.format, positions.emplace_back());
    };
    const std::size_t step = size() / std::max<std::size_t>(count, 1) + 1;
    std::visit([&](const auto& table) { table.for_each(step, keep); }, table_);
    return positions;
  }

 private:
  using AnyExploration = std::variant<Exploration<1>, Exploration<2>, Exploration<kMostWords>>;

  template <int kWords>
  Key<kWords> key_for(const Position& position) const {
    return key_of<kWords>({position.data(), Int(position.size()), 0}, rule_.format);
  }

  template <int kWords>
  Knowledge find_in(const PositionTable<kWords>& table, const Position& position) const {
    return table.find(key_for<kWords>(position));
  }

  template <int kWords>
  void settle_in(PositionTable<kWords>& table, const Int* numbers, Int count, Int width, int most,
                 std::int32_t* known, std::size_t most_bytes, Pulse& pulse) {
    DepthFirst<kWords> search(rule_, table, misere_, most_bytes, pulse);
    for (Int row = 0; row < count; ++row) {
      const Key<kWords> key = key_of<kWords>({numbers + row * width, width, 0}, rule_.format);
      known[row] = search.settle(key, most);
    }
  }

  // A key stays the same when zeros are added, so nothing that is known is lost.
  template <int kWords>
  Stop widen(const PositionTable<kWords>& table, std::size_t most_bytes) {
    if constexpr (kWords == kMostWords) {
      return Stop::kWideKey;
    } else {
      PositionTable<2 * kWords> wider;
      try {
        table.for_each(1, [&](const Key<kWords>& key, Knowledge known) {
          Key<2 * kWords> longer{};
          std::copy(key.begin(), key.end(), longer.begin());
          wider.store(longer, known, most_bytes - std::min(most_bytes, table.bytes()));
        });
      } catch (Stop stop) {
        return stop;
      }
      table_ = std::move(wider);
      return Stop::kNone;
    }
  }

  CompiledRule rule_;
  bool misere_;
  std::variant<PositionTable<1>, PositionTable<2>, PositionTable<4>, PositionTable<kMostWords>>
      table_;
  AnyExploration exploration_;
};

int settle_one(Search& search, const Position& position, int most, std::size_t most_bytes,
               nb::handle report) {
  Pulse pulse = python_pulse(report);
  nb::gil_scoped_release unlocked;
  std::int32_t known = 0;
  const int stop =
      search.settle(position.data(), 1, Int(position.size()), most, &known, most_bytes, pulse);
  return stop ? stop : known;
}

int settle_rows(Search& search, Rows rows, int most, Cells known, std::size_t most_bytes,
                nb::handle report) {
  if (known.size() != rows.shape(0)) {
    throw std::invalid_argument("the sizes differ");
  }
  Pulse pulse = python_pulse(report);
  nb::gil_scoped_release unlocked;
  return search.settle(rows.data(), Int(rows.shape(0)), Int(rows.shape(1)), most, known.data(),
                       most_bytes, pulse);
}

// Returns the count of the new positions, and the sources and the targets of their moves.
nb::object explore(Search& search, const Position& root, Vertex first, std::size_t most_bytes,
                   nb::handle report) {
  Pulse pulse = python_pulse(report);
  Batch batch;
  int stop;
  {
    nb::gil_scoped_release unlocked;
    stop = search.explore(root, first, batch, most_bytes, pulse);
  }
  const auto taken = [](std::vector<Vertex> ends) {
    return nb::bytearray(ends.data(), ends.size() * sizeof(Vertex));
  };
  return stop ? nb::cast(stop)
              : nb::make_tuple(batch.count, taken(std::move(batch.sources)),
                               taken(std::move(batch.targets)));
}

nb::object options_of(Search& search, const Position& position) {
  std::vector<std::vector<Position>> options;
  const int stop = search.list_options(position, options);
  return stop ? nb::cast(stop) : nb::cast(options);
}

}  // namespace
}  // namespace sprague::search

namespace sprague {

void bind_search(nb::module_& module) {
  using search::Search;
  nb::class_<Search>(module, "Search")
      .def("__init__",
           [](Search* self, std::uintptr_t address, search::Constants constants, bool is_one_number,
              bool splits, bool is_canonical, bool misere) {
             const search::Format format{is_one_number, splits, is_canonical};
             new (self) Search(address, constants, format, misere);
           })
      .def("__len__", &Search::size)
      .def_prop_ro("steps", &Search::steps)
      .def("find", &Search::find)
      .def("settle", &search::settle_one)
      .def("settle_rows", &search::settle_rows)
      .def("vertex", &Search::vertex)
      .def("explore", &search::explore)
      .def("options", &search::options_of)
      .def("sample", &Search::sample);
}

}  // namespace sprague
