// A user's rule in machine code; rules/llvm/transfer.py describes the function and its output.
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
};

// One part of an option, in the rule's output.
struct Numbers {
  const Int* first;
  Int count;
  Int size;
};

template <int kWords>
Key<kWords> key_of(Numbers numbers, const Format& format) {
  return format.is_one_number ? Key<kWords>{Word(*numbers.first)}
                              : packed<kWords>(numbers.first, numbers.count);
}

template <std::size_t kWords>
void numbers_of(const std::array<Word, kWords>& key, const Format& format,
                std::vector<Int>& numbers) {
  if (format.is_one_number) {
    numbers.assign(1, Int(key[0]));
  } else {
    unpack(key, numbers);
  }
}

// A rule that forgets to stop at 0 would fill the memory. The plain search names that fault.
constexpr Int kLongPlay = 2000;

inline bool has_fallen(const std::vector<Int>& numbers) {
  return std::any_of(numbers.begin(), numbers.end(),
                     [](Int number) { return number < -kLongPlay; });
}

class CompiledRule {
 public:
  CompiledRule(std::uintptr_t address, const Int* constants, std::size_t count, Format format)
      : format(format),
        function_(reinterpret_cast<Function>(address)),
        heap_(new Int[count + kHeapWords]),
        output_(new Int[kOutputWords]) {
    std::copy_n(constants, count, heap_.get());
  }

  // Throws a Stop. The output stands until the next run.
  void run(const Int* position) {
    if (const Int status = function_(position, heap_.get(), output_.get(), report_)) {
      throw Stop(status);
    }
    total_steps_ += steps() + kStepsOfARun;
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
  using Function = Int (*)(const Int* position, Int* heap, Int* output, Int* report);

  static constexpr Int kStepsOfARun = 24;

  Int total_steps_ = 0;
  Function function_;
  std::unique_ptr<Int[]> heap_;
  std::unique_ptr<Int[]> output_;
  Int report_[2] = {};  // These are the words written and the rounds of loops.
};

}  // namespace sprague::search
