// Numbers all that play reaches from a position, and lists the moves; see engines/retrograde.py.
#pragma once

#include <vector>

#include "../pages.hpp"
#include "../supervision.hpp"
#include "compiled_rule.hpp"

namespace sprague::search {

using Vertex = std::int32_t;

// The positions that one exploration has found, and all their moves.
struct Batch {
  Vertex count = 0;
  std::vector<Vertex> sources, targets;
};

// After a Stop, or an exception from the pulse, it must be dropped.
template <int kWords>
class Exploration {
 public:
  // Returns -1 for a position that has no number.
  Vertex find(const Key<kWords>& key) const { return slot_for(key).successor - 1; }

  // The root is new, and gets the number `first`. Throws a Stop.
  Batch explore(CompiledRule& rule, const Key<kWords>& root, Vertex first, std::size_t most_bytes,
                Pulse& pulse) {
    Batch batch;
    std::vector<Key<kWords>> found, options;
    const auto number = [&](const Key<kWords>& key) {
      if (find(key) < 0) {
        add(key, first + Vertex(found.size()));
        found.push_back(key);
      }
      return find(key);
    };
    number(root);
    for (Int steps = rule.total_steps(); batch.count < Vertex(found.size()); ++batch.count) {
      list_options(rule, found[batch.count], options);
      for (const Key<kWords>& option : options) {
        batch.sources.push_back(first + batch.count);
        batch.targets.push_back(number(option));
      }
      if (rule.total_steps() - steps > kStepsPerPulse) {
        steps = rule.total_steps();
        const std::size_t positions = found.size() * (2 * sizeof root + kBytesPerVertex);
        const std::size_t moves = batch.targets.size() * kBytesPerMove;
        if (2 * slots_.bytes() + positions + moves > most_bytes ||
            first + batch.targets.size() > INT32_MAX / 2) {
          throw Stop::kMemory;
        }
        if (has_fallen(numbers_)) {
          throw Stop::kFalling;
        }
        pulse(0);
      }
    }
    return batch;
  }

  static constexpr int kKeyWords = kWords;

 private:
  static constexpr Int kStepsPerPulse = 1 << 18;
  // These include what the graph will take.
  static constexpr std::size_t kBytesPerVertex = 32, kBytesPerMove = 20;

  struct Slot {
    Key<kWords> key;
    Vertex successor;  // It is the vertex plus 1, and 0 in an empty slot.
  };

  Slot& home_of(const Key<kWords>& key) const {
    return slots_[hash_of(key) >> 20 & (slots_.size() - 1)];
  }

  Slot& slot_for(const Key<kWords>& key) const {
    Slot* slot = &home_of(key);
    while (slot->successor && !is_same(slot->key, key)) {
      slot = slot + 1 == slots_.end() ? slots_.begin() : slot + 1;
    }
    return *slot;
  }

  void add(const Key<kWords>& key, Vertex vertex) {
    slot_for(key) = {key, vertex + 1};
    if (3 * ++size_ > 2 * slots_.size()) {
      for (const Slot& slot : std::exchange(slots_, Pages<Slot>(2 * slots_.size()))) {
        if (slot.successor) {
          slot_for(slot.key) = slot;
        }
      }
    }
  }

  void list_options(CompiledRule& rule, const Key<kWords>& key, std::vector<Key<kWords>>& options) {
    numbers_of(key, rule.format, numbers_);
    rule.run(numbers_.data());
    options.clear();
    std::size_t count = 0;
    const auto take = [&](Numbers part) {
      options.push_back(key_of<kWords>(part, rule.format));
      prefetch(&home_of(options.back()));
    };
    rule.read(take, [&] {
      if (options.size() != ++count) {
        throw Stop::kSplits;
      }
    });
  }

  Pages<Slot> slots_{1024};
  std::size_t size_ = 0;
  std::vector<Int> numbers_;
};

}  // namespace sprague::search
