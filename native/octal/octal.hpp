// Values under an octal code. This file chooses among the methods beside it.
// engines/take_and_break/values.py has the argument for correctness.
#pragma once

#include <stdexcept>

#include "blocks.hpp"
#include "exact.hpp"
#include "relay.hpp"

namespace sprague::octal {

using Removals = std::vector<Int>;

constexpr unsigned kMostThreads = 16;

class Octal {
 public:
  Octal(Removals to_none, Removals to_one, const Removals& to_two, const Removals& to_unequal)
      : code_(std::move(to_none), std::move(to_one), to_two, to_unequal),
        space_(code_),
        blocks_(code_, heaps_, space_) {}

  // A copy's block method would still refer to the original.
  Octal(const Octal&) = delete;

  // The first `given` values are trusted, which lets a run resume. It fills up to `stop`.
  void extend(Value* values, Int given, Int stop, unsigned threads, Pulse& pulse) {
    heaps_.values = values;
    accept_written(given);
    compute(stop, std::clamp(threads, 1u, kMostThreads), pulse);
  }

  Int known() const { return heaps_.known; }
  Int largest() const { return heaps_.largest; }
  Int last_rare() const { return space_.last_rare(); }

 private:
  void compute(Int stop, unsigned threads, Pulse& pulse) {
    while (heaps_.known < stop) {
      space_.review_mask(heaps_);
      if (blocks_.suits(stop)) {
        mirror_.clear();
        blocks_.run(std::min(stop, 4 * heaps_.known), threads, pulse);
      }
      if (heaps_.known < stop && Relay::suits(code_, heaps_, space_)) {
        run_relay(stop, threads, pulse);
      }
      if (heaps_.known < stop) {
        accept(exact_.next_value(code_, heaps_, space_));
      }
      if (heaps_.known % 16 == 0) {
        pulse(double(heaps_.known) / double(stop));
      }
    }
  }

  // A run is short enough for a sparse space to be noticed.
  void run_relay(Int stop, unsigned threads, Pulse& pulse) {
    Relay relay(code_, heaps_, space_, mirror_, std::min(stop, heaps_.known * 5 / 4), threads,
                marks_);
    for (Int value = relay.next_value(); value >= 0; value = relay.next_value()) {
      accept(value);
      if (heaps_.known % 16 == 0) {
        pulse(double(heaps_.known) / double(stop));
      }
    }
  }

  void accept(Int value) {
    heaps_.append(value);
    space_.record_last(heaps_);
  }

  // Makes known the values that already stand in the buffer, up to `stop`.
  void accept_written(Int stop) {
    while (heaps_.known < stop) {
      const Int value = heaps_.values[heaps_.known];
      if (value < 0) {
        throw std::invalid_argument("a negative value");
      }
      accept(value);
    }
  }

  const Code code_;
  Heaps heaps_;
  SparseSpace space_;
  Mirror mirror_;
  alignas(64) std::atomic<Int> marks_{2048};
  alignas(64) ExactMethod exact_;
  BlockMethod blocks_;
};

}  // namespace sprague::octal
