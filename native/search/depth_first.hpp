// The search itself, on a stack of its own; engines/compiled/search.py says why it is right.
#pragma once

#include <algorithm>
#include <vector>

#include "../supervision.hpp"
#include "compiled_rule.hpp"
#include "position_table.hpp"

namespace sprague::search {

template <int kWords>
class DepthFirst {
 public:
  DepthFirst(CompiledRule& rule, PositionTable<kWords>& table, bool misere, std::size_t most_bytes,
             Pulse& pulse)
      : rule_(rule), table_(table), misere_(misere), most_bytes_(most_bytes), pulse_(pulse) {}

  // Finds the value, or that it is above `most`. Throws a Stop.
  Knowledge settle(const Key<kWords>& root, int most) {
    Knowledge known = table_.find(root);
    if (settles(known, most)) {
      return known;
    }
    open(root, known, most);
    while (true) {
      Frame& frame = frames_.back();
      known = is_pruned(frame.most) ? try_values(frame) : find_mex(frame);
      if (!known) {
        const Part part = parts_[frame.asked];
        open(part.key, part.known, frame.asked_most);
        continue;
      }
      table_.store(frame.key, known, most_bytes_ - stack_bytes_);
      top_ = frame.first;
      frames_.pop_back();
      if (frames_.empty()) {
        return known;
      }
      parts_[frames_.back().asked].known = known;
    }
  }

 private:
  static constexpr Int kStepsPerPulse = 1 << 18;

  struct Part {
    Key<kWords> key;
    Knowledge known;
    bool ends_option;
  };

  // A position that is being evaluated. Its options are the parts from `first` to the top.
  struct Frame {
    Key<kWords> key;
    std::uint32_t first;
    std::uint32_t option;  // This part starts the option that is being tried.
    std::uint32_t asked;   // The frame above is for this part.
    std::int16_t most;
    std::int16_t asked_most;
    std::int16_t tried;  // Every smaller value is that of an option.
  };

  // The parts of one option, while options are being sorted.
  struct Span {
    Int size;
    std::size_t first, count;
  };

  static bool settles(Knowledge known, int most) {
    return is_exact(known) || least_value(known) > most;
  }

  // Without canonical forms a whole value comes from the plain search, which repeats nothing.
  bool is_pruned(int most) const { return most == 0 || rule_.format.is_canonical; }

  void open(Key<kWords> key, Knowledge known, int most) {
    require_no_cycle(key);
    if (rule_.format.is_one_number) {
      const Int number = Int(key[0]);
      rule_.run(&number);
    } else {
      unpack(key, numbers_);
      rule_.run(numbers_.data());
    }
    make_room(std::size_t(rule_.end() - rule_.begin()));
    const auto first = std::uint32_t(top_);
    if (rule_.format.is_canonical) {
      push_smallest_first();
    } else {
      push_in_order();
    }
    Part* const end = parts_.data() + top_;
    for (Part* part = parts_.data() + first; part < end; ++part) {
      if (!part->known) {
        part->known = table_.find(part->key);
      }
    }
    frames_.push_back({key, first, first, 0, std::int16_t(most), 0, 0});
    if (is_pruned(most)) {
      start_trying(frames_.back(), least_value(known));
    }
    steps_ += rule_.steps() + 16;
    if (steps_ > kStepsPerPulse) {
      steps_ = 0;
      require_no_fall(key);
      pulse_(0);
    }
  }

  // A cycle makes the stack repeat itself for ever, so it is enough to compare each position with
  // one below it, as in Brent's method.
  void require_no_cycle(const Key<kWords>& key) const {
    if (frames_.empty()) {
      return;
    }
    const std::size_t below = (std::size_t(1) << highest_bit(frames_.size())) - 1;
    if (is_same(frames_[below].key, key)) {
      throw Stop::kCycle;
    }
  }

  void require_no_fall(const Key<kWords>& key) {
    numbers_of(key, rule_.format, numbers_);
    if (Int(frames_.size()) > kLongPlay && has_fallen(numbers_)) {
      throw Stop::kFalling;
    }
  }

  void make_room(std::size_t parts) {
    if (top_ + parts <= parts_.size() && frames_.size() < frames_.capacity()) {
      return;
    }
    const std::size_t part_count = std::max(parts_.size(), 2 * (top_ + parts));
    const std::size_t frame_count = std::max(frames_.capacity(), 2 * frames_.size() + 1);
    const std::size_t bytes = part_count * sizeof(Part) + frame_count * sizeof(Frame);
    if (table_.bytes() + stack_bytes_ + bytes > most_bytes_ || part_count > UINT32_MAX) {
      throw Stop::kMemory;
    }
    stack_bytes_ = bytes;
    parts_.resize(part_count);
    frames_.reserve(frame_count);
  }

  void push(Numbers numbers) {
    parts_[top_] = {key_of<kWords>(numbers, rule_.format), 0, false};
    table_.prefetch(parts_[top_].key);
    ++top_;
  }

  // An option without parts is worth 0, and gets a part that says so.
  void end_option(std::size_t first) {
    if (top_ == first) {
      parts_[top_] = {{}, exactly(0), false};
      ++top_;
    }
    parts_[top_ - 1].ends_option = true;
  }

  void push_in_order() {
    if (rule_.format.is_one_number && !rule_.format.splits) {
      Part* part = parts_.data() + top_;
      top_ += std::size_t(rule_.end() - rule_.begin());
      for (const Int *number = rule_.begin(), *end = rule_.end(); number < end; ++number, ++part) {
        *part = {{Word(*number)}, 0, true};
        table_.prefetch(part->key);
      }
      return;
    }
    std::size_t first = top_;
    rule_.read([&](Numbers numbers) { push(numbers); },
               [&] {
                 end_option(first);
                 first = top_;
               });
  }

  // The largest part of an option comes last, and options go by their largest parts.
  void push_smallest_first() {
    pieces_.clear();
    spans_.clear();
    std::size_t first = 0;
    rule_.read([&](Numbers numbers) { pieces_.push_back(numbers); },
               [&] {
                 std::sort(pieces_.begin() + first, pieces_.end(),
                           [](const Numbers& a, const Numbers& b) { return a.size < b.size; });
                 const std::size_t count = pieces_.size() - first;
                 spans_.push_back({count ? pieces_.back().size : 0, first, count});
                 first = pieces_.size();
               });
    std::sort(spans_.begin(), spans_.end(), [](const Span& a, const Span& b) {
      return a.size < b.size || (a.size == b.size && a.first < b.first);
    });
    for (const Span& span : spans_) {
      const std::size_t start = top_;
      for (std::size_t i = 0; i < span.count; ++i) {
        push(pieces_[span.first + i]);
      }
      end_option(start);
    }
  }

  // The search of an earlier option may have met this part since it was looked up.
  bool is_settled(Part& part, int most) const {
    if (!settles(part.known, most)) {
      part.known = table_.find(part.key);
    }
    return settles(part.known, most);
  }

  // Returns 0, which stands for this question.
  static Knowledge ask(Frame& frame, std::uint32_t part, int most) {
    frame.asked = part;
    frame.asked_most = std::int16_t(most);
    return 0;
  }

  Knowledge find_mex(Frame& frame) {
    for (std::uint32_t index = frame.option; index < top_; ++index) {
      if (!is_settled(parts_[index], kLargestValue)) {
        frame.option = index;
        return ask(frame, index, kLargestValue);
      }
    }
    return exactly(least_unreached(frame, 0));
  }

  // Returns the least value from `value` on that no option is known to have.
  int least_unreached(const Frame& frame, int value) {
    const Part* const end = parts_.data() + top_;
    Word small_values = 0;
    for_known_options(parts_.data() + frame.first, end,
                      [&](int own) { small_values |= Word(own < 64) << own % 64; });
    if (value < 64 && ~small_values >> value) {
      return value + lowest_bit(~small_values >> value);
    }
    value = std::max(value, 64);
    reached_.assign(value + (top_ - frame.first) + 1, 0);
    for_known_options(parts_.data() + frame.first, end, [&](int own) {
      if (std::size_t(own) < reached_.size()) {
        reached_[own] = 1;
      }
    });
    while (reached_[value]) {
      ++value;
    }
    if (value >= kLargestValue) {
      throw Stop::kLargeValue;
    }
    return value;
  }

  // Calls take(value) for each option. One whose value is open gets a number above all values.
  template <class Take>
  void for_known_options(const Part* part, const Part* end, Take take) const {
    constexpr int kOpen = 1 << 20;
    if (!rule_.format.splits) {
      for (; part < end; ++part) {
        take(least_value(part->known) | (is_exact(part->known) ? 0 : kOpen));
      }
      return;
    }
    for (int total = 0; part < end; ++part) {
      total = (total ^ least_value(part->known)) | (is_exact(part->known) ? 0 : kOpen);
      if (part->ends_option) {
        take(total);
        total = 0;
      }
    }
  }

  void start_trying(Frame& frame, int value) {
    frame.tried = std::int16_t(least_unreached(frame, value));
    frame.option = frame.first;
  }

  Knowledge try_values(Frame& frame) {
    if (misere_ && frame.first == top_) {
      return exactly(1);
    }
    while (frame.tried <= frame.most) {
      if (frame.option == top_) {
        return exactly(frame.tried);
      }
      // All parts but the last are evaluated in full.
      int wanted = frame.tried;
      std::uint32_t last = frame.option;
      for (; !parts_[last].ends_option; ++last) {
        if (!is_settled(parts_[last], kLargestValue)) {
          return ask(frame, last, kLargestValue);
        }
        wanted ^= least_value(parts_[last].known);
      }
      if (!is_settled(parts_[last], wanted)) {
        return ask(frame, last, wanted);
      }
      if (parts_[last].known == exactly(wanted)) {
        start_trying(frame, frame.tried + 1);
      } else {
        frame.option = last + 1;
      }
    }
    return at_least(frame.tried);
  }

  CompiledRule& rule_;
  PositionTable<kWords>& table_;
  const bool misere_;
  const std::size_t most_bytes_;
  Pulse& pulse_;
  std::vector<Frame> frames_;
  std::vector<Part> parts_;
  std::size_t top_ = 0;
  std::size_t stack_bytes_ = 0;
  Int steps_ = 0;
  std::vector<Int> numbers_;
  std::vector<Numbers> pieces_;
  std::vector<Span> spans_;
  std::vector<std::uint8_t> reached_;
};

}  // namespace sprague::search
