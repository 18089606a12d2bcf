// For very many rows of given numbers: how many values of an automaton's later tracks it accepts,
// and the least of them. See automata/witnesses.py, which does the same for numbers of any length.
//
// A row is read from its lowest digit up, to find at each level the states that can still accept.
// Those sets recur, so a step is one look-up. Only live states are then followed from the top.
#include <nanobind/stl/vector.h>

#include <limits>
#include <stdexcept>
#include <utility>

#include "binding.hpp"
#include "numbering.hpp"

namespace sprague {
namespace {

using Rows = nb::ndarray<const Int, nb::ndim<2>, nb::c_contig, nb::device::cpu>;
using Counts = nb::ndarray<Int, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Values = nb::ndarray<Int, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

constexpr Int kLargest = std::numeric_limits<Int>::max();
constexpr Int kRowsInABlock = 8192;
constexpr Int kMostRememberedCells = Int(1) << 24;

// The sets of states from which the digits that are left can be accepted.
class LiveSets {
 public:
  LiveSets(const States& next, const States& accepts, Int columns)
      : next_(next),
        accepts_(accepts),
        size_(Int(accepts.size())),
        letters_(Int(next.size()) / size_),
        columns_(columns) {
    forget();
  }

  // Set 0 holds the accepting states. Any other number is void after this.
  void forget_if_full() {
    if (count_ * (size_ + columns_) > kMostRememberedCells) {
      forget();
    }
  }

  bool holds(State set, State state) const { return members_[set * size_ + state]; }

  State before(State set, Int column) {
    if (before_[set * columns_ + column] < 0) {
      States live;
      for (State state = 0; state < size_; ++state) {
        for (Int letter = column; letter < letters_; letter += columns_) {
          if (holds(set, next_[state * letters_ + letter])) {
            live.push_back(state);
            break;
          }
        }
      }
      const State found = number_of(live);
      before_[set * columns_ + column] = found;
    }
    return before_[set * columns_ + column];
  }

 private:
  void forget() {
    numbering_ = Numbering();
    members_.clear();
    before_.clear();
    count_ = 0;
    States live;
    for (State state = 0; state < size_; ++state) {
      if (accepts_[state]) {
        live.push_back(state);
      }
    }
    number_of(live);
  }

  State number_of(const States& live) {
    const State number = numbering_(live.data(), Int(live.size()));
    if (number == count_) {
      ++count_;
      members_.resize(count_ * size_, false);
      before_.resize(count_ * columns_, -1);
      for (State state : live) {
        members_[number * size_ + state] = true;
      }
    }
    return number;
  }

  const States& next_;
  const States& accepts_;
  const Int size_, letters_, columns_;
  Numbering numbering_;
  Int count_ = 0;
  std::vector<char> members_;
  States before_;
};

class Completer {
 public:
  // `places` rise from 1, and are those of the lowest of `levels` digits.
  Completer(const States& next, const States& accepts, Int base, Int given_count,
            const std::vector<Int>& places, Int levels)
      : next_(next),
        letters_(Int(next.size() / accepts.size())),
        base_(base),
        given_count_(given_count),
        column_count_(power(base, given_count)),
        places_(places),
        levels_(levels),
        sets_(next, accepts, column_count_),
        columns_(levels),
        live_(levels + 1),
        ways_(accepts.size()) {}

  void read(const Int* given) {
    std::fill(columns_.begin(), columns_.end(), 0);
    for (Int track = 0, weight = 1; track < given_count_; ++track, weight *= base_) {
      Int rest = given[track];
      for (Int level = std::min(Int(places_.size()), levels_); rest && level--;) {
        const Int place = places_[level];
        const Int digit = base_ == 2 ? rest >= place : rest / place;
        columns_[level] += weight * digit;
        rest -= digit * place;
      }
    }
    sets_.forget_if_full();
    for (Int level = 0; level < levels_; ++level) {
      live_[level + 1] = sets_.before(live_[level], columns_[level]);
    }
  }

  Int count() {
    reached_.assign(sets_.holds(live_[levels_], 0), {0, 1});
    for (Int level = levels_; level-- && !reached_.empty();) {
      targets_.clear();
      for (const auto& [state, ways] : reached_) {
        for (Int letter = columns_[level]; letter < letters_; letter += column_count_) {
          const State target = next_[state * letters_ + letter];
          if (sets_.holds(live_[level], target)) {
            if (!ways_[target]) {
              targets_.push_back(target);
            }
            ways_[target] = sum(ways_[target], ways);
          }
        }
      }
      reached_.clear();
      for (State target : targets_) {
        reached_.emplace_back(target, std::exchange(ways_[target], 0));
      }
    }
    Int total = 0;
    for (const auto& [state, ways] : reached_) {
      total = sum(total, ways);
    }
    return total;
  }

  // Writes the least values of the one later track, and returns how many there were.
  Int list(Int* values, Int most) {
    Int found = 0;
    if (sets_.holds(live_[levels_], 0)) {
      descend(0, levels_, 0, values, most, found);
    }
    return found;
  }

 private:
  static Int power(Int base, Int exponent) {
    return exponent ? base * power(base, exponent - 1) : 1;
  }

  static Int sum(Int a, Int b) {
    if (a > kLargest - b) {
      throw std::overflow_error("a number passes 63 bits");
    }
    return a + b;
  }

  void descend(State state, Int level, Int value, Int* values, Int most, Int& found) const {
    if (!level--) {
      values[found++] = value;
      return;
    }
    for (Int digit = 0; digit * column_count_ < letters_ && found < most; ++digit) {
      const State target = next_[state * letters_ + columns_[level] + digit * column_count_];
      if (sets_.holds(live_[level], target)) {
        Int raised = value;
        for (Int times = 0; times < digit; ++times) {
          raised = level < Int(places_.size()) ? sum(raised, places_[level]) : sum(kLargest, 1);
        }
        descend(target, level, raised, values, most, found);
      }
    }
  }

  const States& next_;
  const Int letters_, base_, given_count_, column_count_;
  const std::vector<Int>& places_;
  const Int levels_;
  LiveSets sets_;
  std::vector<Int> columns_;
  States live_, targets_;
  std::vector<Int> ways_;
  std::vector<std::pair<State, Int>> reached_;
};

// With room for values, `counts` says how many were written. Without, it counts them all.
void complete_rows(const States& next, const States& accepts, Int base,
                   const std::vector<Int>& places, Int levels, Rows given, Counts counts,
                   Values values, unsigned threads, nb::handle report) {
  const Int rows = Int(given.shape(0)), width = Int(given.shape(1)), most = Int(values.shape(1));
  if (Int(counts.shape(0)) != rows || Int(values.shape(0)) != rows || accepts.empty()) {
    throw std::invalid_argument("the sizes differ");
  }
  Pulse pulse = python_pulse(report);
  nb::gil_scoped_release unlocked;
  const auto caller = std::this_thread::get_id();
  std::atomic<bool> is_stopped{false};
  const auto complete_block = [&](std::uint64_t block) {
    Completer completer(next, accepts, base, width, places, levels);
    const Int first = Int(block) * kRowsInABlock;
    for (Int row = first; row < std::min(first + kRowsInABlock, rows) && !is_stopped; ++row) {
      if (row % 16 == 0 && std::this_thread::get_id() == caller) {
        try {
          pulse(double(row) / double(rows));
        } catch (...) {
          is_stopped = true;
          throw;
        }
      }
      completer.read(given.data() + row * width);
      Int* const least = values.data() + row * most;
      counts.data()[row] = most ? completer.list(least, most) : completer.count();
    }
  };
  share_tasks((rows + kRowsInABlock - 1) / kRowsInABlock, threads, complete_block, [](auto) {});
}

}  // namespace

void bind_completions(nb::module_& module) {
  module.def("complete_rows", &complete_rows);
}

}  // namespace sprague
