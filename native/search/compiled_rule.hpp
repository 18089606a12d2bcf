// A user's rule in machine code; rules/compiled/program.py describes the function and its output.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "keys.hpp"

namespace sprague::search {

// The function fails before it would pass these. Pages that it does not touch cost nothing.
constexpr Int kHeapWords = 1 << 20;
constexpr Int kOutputWords = 1 << 19;

struct Format {
  bool is_one_number;  // If not, the count of a part's numbers comes before them.
  bool splits;         // If so, the count of an option's parts comes before them.
  bool is_canonical;   // If so, a part starts with its size.
  bool order_may_matter;
};

// One part of an option, in the rule's output.
struct Numbers {
  const Int* first;
  Int count;
  Int size;
};

class CompiledRule {
 public:
  CompiledRule(std::uintptr_t address, const std::vector<Int>& constants, Format format)
      : format(format),
        function_(reinterpret_cast<Function>(address)),
        heap_(new Int[constants.size() + kHeapWords]),
        output_(new Int[kOutputWords]) {
    std::copy(constants.begin(), constants.end(), heap_.get());
  }

  // Throws a Stop. The output stands until the next run.
  void run(const Int* position) {
    if (!format.order_may_matter) {
      run_in_order(position, 0);
      return;
    }
    run_in_order(position, 2);
    const Word expected = checksum();
    for (Int order : {1, 0}) {
      run_in_order(position, order);
      if (checksum() != expected) {
        throw Stop::kOrderMatters;
      }
    }
  }

  // Calls take(numbers) for each part, and end() after each option.
  template <class Take, class End>
  void read(Take take, End end) const {
    for (const Int* at = begin(); at < this->end();) {
      for (Int parts = format.splits ? *at++ : 1; parts; --parts) {
        const Int size = format.is_canonical ? *at++ : 0;
        const Int count = format.is_one_number ? 1 : *at++;
        take(Numbers{at, count, size});
        at += count;
      }
      end();
    }
  }

  const Int* begin() const { return output_.get(); }
  const Int* end() const { return output_.get() + report_[0]; }

  // Returns about how many steps the latest run took.
  Int steps() const { return report_[0] + report_[1]; }

  // Returns about how many steps all runs have taken, with the search's work on each.
  Int total_steps() const { return total_steps_; }

  const Format format;

 private:
  using Function = Int (*)(const Int* position, Int* heap, Int* output, Int* report, Int order);

  void run_in_order(const Int* position, Int order) {
    if (const Int status = function_(position, heap_.get(), output_.get(), report_, order)) {
      throw Stop(status);
    }
    total_steps_ += steps() + kStepsOfARun;
  }

  // It does not depend on the order of the options, or of their parts.
  Word checksum() const {
    Word total = 0;
    Word option = 0;
    const auto take = [&](Numbers part) {
      Word hash = 1;
      for (Int i = 0; i < part.count; ++i) {
        hash = mixed(hash + Word(part.first[i])) + 1;
      }
      option += mixed(hash);
    };
    read(take, [&] {
      total += mixed(option + 1);
      option = 0;
    });
    return total;
  }

  static constexpr Int kStepsOfARun = 24;

  Int total_steps_ = 0;
  Function function_;
  std::unique_ptr<Int[]> heap_;
  std::unique_ptr<Int[]> output_;
  Int report_[2] = {};  // These are the words written and the rounds of loops.
};

}  // namespace sprague::search
