// For very many rows of given numbers: how many values of an automaton's later tracks it accepts,
// and the least of them. See automata/witnesses.py, which does the same for numbers of any length.
//
// For each level of a row, the states that can still accept are found first. Only those are then
// followed from the top. In most automata these sets recur, and a step from one to the next is
// a look-up. Where they do not, only the states that the row reaches are looked at.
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
constexpr Int kMostRememberedCells = Int(1) << 22;

struct Machine {
  const States& next;
  const States& accepts;
  // The given digits of a letter make its column, which is its remainder modulo `columns`.
  Int letters, columns;

  Int size() const { return Int(accepts.size()); }
};

// Level k is before the k lowest digits. This and the next class say which states are live there.
class ReachedStates {
 public:
  ReachedStates(const Machine& machine, Int levels)
      : machine_(machine), layers_(levels + 1), marks_((levels + 1) * machine.size()) {
    for (State state = 0; state < machine.size(); ++state) {
      const State* row = &machine.next[state * machine.letters];
      if (!machine.accepts[state] &&
          std::count(row, row + machine.letters, state) == machine.letters) {
        dead_ = state;
      }
    }
  }

  void read(const std::vector<Int>& columns) {
    const Int top = Int(columns.size());
    for (Int level = 0; level <= top; ++level) {
      for (State state : layers_[level]) {
        mark(level, state) = kUnseen;
      }
      layers_[level].clear();
    }
    layers_[top].push_back(0);
    for (Int level = top; level--;) {
      for (State state : layers_[level + 1]) {
        for_targets(state, columns[level], [&](State target) {
          if (target != dead_ && mark(level, target) == kUnseen) {
            mark(level, target) = kReached;
            layers_[level].push_back(target);
          }
        });
      }
    }
    for (State state : layers_[0]) {
      mark(0, state) = machine_.accepts[state] ? kLive : kReached;
    }
    for (Int level = 0; level < top; ++level) {
      for (State state : layers_[level + 1]) {
        for_targets(state, columns[level], [&](State target) {
          if (is_live(level, target)) {
            mark(level + 1, state) = kLive;
          }
        });
      }
    }
  }

  bool pays() const { return true; }

  bool is_live(Int level, State state) const {
    return marks_[level * machine_.size() + state] == kLive;
  }

 private:
  enum Mark : char { kUnseen, kReached, kLive };

  Mark& mark(Int level, State state) { return marks_[level * machine_.size() + state]; }

  template <class Visit>
  void for_targets(State state, Int column, Visit visit) const {
    for (Int letter = column; letter < machine_.letters; letter += machine_.columns) {
      visit(machine_.next[state * machine_.letters + letter]);
    }
  }

  const Machine& machine_;
  State dead_ = -1;
  std::vector<States> layers_;
  std::vector<Mark> marks_;
};

class LiveSets {
 public:
  LiveSets(const Machine& machine, Int levels)
      : next_(machine.next),
        accepts_(machine.accepts),
        size_(machine.size()),
        letters_(machine.letters),
        columns_(machine.columns),
        sets_(levels + 1) {
    // Set 0 holds the accepting states.
    States live;
    for (State state = 0; state < size_; ++state) {
      if (accepts_[state]) {
        live.push_back(state);
      }
    }
    number_of(live);
  }

  void read(const std::vector<Int>& columns) {
    for (std::size_t level = 0; level < columns.size(); ++level) {
      sets_[level + 1] = before(sets_[level], columns[level]);
    }
  }

  bool pays() const { return count_ * (size_ + columns_) < kMostRememberedCells; }

  bool is_live(Int level, State state) const { return holds(sets_[level], state); }

 private:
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
  States sets_;
  Numbering numbering_;
  Int count_ = 0;
  std::vector<char> members_;
  States before_;
};

template <class Liveness>
class Completer {
 public:
  // `places` rise from 1, and are those of the lowest of `levels` digits.
  Completer(const Machine& machine, Int base, Int given_count, const std::vector<Int>& places,
            Int levels)
      : next_(machine.next),
        letters_(machine.letters),
        base_(base),
        given_count_(given_count),
        column_count_(machine.columns),
        places_(places),
        levels_(levels),
        liveness_(machine, levels),
        columns_(levels),
        ways_(machine.size()) {}

  bool pays() const { return liveness_.pays(); }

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
    liveness_.read(columns_);
  }

  Int count() {
    reached_.assign(liveness_.is_live(levels_, 0), {0, 1});
    for (Int level = levels_; level-- && !reached_.empty();) {
      targets_.clear();
      for (const auto& [state, ways] : reached_) {
        for (Int letter = columns_[level]; letter < letters_; letter += column_count_) {
          const State target = next_[state * letters_ + letter];
          if (liveness_.is_live(level, target)) {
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
    if (liveness_.is_live(levels_, 0)) {
      descend(0, levels_, 0, values, most, found);
    }
    return found;
  }

 private:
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
      if (liveness_.is_live(level, target)) {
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
  Liveness liveness_;
  std::vector<Int> columns_;
  States targets_;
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
  Machine machine{next, accepts, Int(next.size() / accepts.size()), 1};
  for (Int track = 0; track < width; ++track) {
    machine.columns *= base;
  }
  // Returns the row at which it stopped.
  const auto complete = [&](auto completer, Int row, Int end) {
    for (; row < end && !is_stopped && completer.pays(); ++row) {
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
    return row;
  };
  const auto complete_block = [&](std::uint64_t block) {
    const Int first = Int(block) * kRowsInABlock, end = std::min(first + kRowsInABlock, rows);
    const Int row = complete(Completer<LiveSets>(machine, base, width, places, levels), first, end);
    complete(Completer<ReachedStates>(machine, base, width, places, levels), row, end);
  };
  share_tasks((rows + kRowsInABlock - 1) / kRowsInABlock, threads, complete_block, [](auto) {});
}

}  // namespace

void bind_completions(nb::module_& module) {
  module.def("complete_rows", &complete_rows);
}

}  // namespace sprague
