// The search that asks "is this part worth k?", on several threads; engines/pruned_search.py says
// why it is right. It serves any game of bitboards that falls into parts. A Game has:
//
//   Part                                A key of the table. Its cost() is the count of its cells.
//   most_moves(), most_parts()          Of any position, and of any option.
//   longest_play(part)                  No value is above that.
//   list_options(part, options)         Writes them, and returns their count.
//   split(position, known, take)        Calls take(part) for each part in its canonical form, or
//                                       else adds the part's value to `known`, by XOR.
//   effort(part, possible, is_of_sum)   A guess at the cost of a question, for the order alone.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <stdexcept>

#include "../supervision.hpp"
#include "bounded_table.hpp"

namespace sprague::nimber_search {

// A set of values has 32 bits, of which the last stands for this value and all above it.
constexpr int kLargeValue = 31;
// Few options have this value or more, so it is quicker to show that a part is worth less.
constexpr int kRareValue = 4;
constexpr int kEffortOfRareValue = 100;
// An option is split so many turns before it is looked up, while the memory fetches its parts.
constexpr int kLead = 4;
// Below this many cells, a part is not worth keeping two threads apart.
constexpr int kSmallPart = 14;
constexpr int kIndexBits = 12;
constexpr int kMostMoves = 1 << kIndexBits;

struct Stop {};

// A value, or the depth of the search, is beyond it.
struct TooLarge : std::overflow_error {
  TooLarge() : std::overflow_error("the search has no room for this position") {}
};

template <class Game>
struct Shared {
  Game game;
  BoundedTable<typename Game::Part> table{};
  // The hashes of parts that some thread is searching. A wrong entry costs only time.
  std::array<std::atomic<Word>, 4096> busy{};
  std::atomic<Word> expanded{0};
  Word expanded_when_full = 0;
  std::atomic<bool> stopping{false};
};

// One thread's search. Threads put the same question, and leave for last what another is at.
template <class Game>
class Search {
 public:
  using Part = typename Game::Part;

  Search(Shared<Game>& shared, Pulse* pulse) : shared_(shared), game_(shared.game), pulse_(pulse) {}

  bool has_value(const Part& position, int value) {
    const int count = split(position, parts_.get(), value);
    const Room room{parts_.get() + count, options_.get(), ranks_.get()};
    return sum_has_value(parts_.get(), count, value, room);
  }

 private:
  // Pages that are not touched cost nothing.
  static constexpr Int kPoolSize = 1 << 19;

  // The parts whose values are open, the largest last; `known` is the XOR of the others.
  struct Option {
    Part* parts;
    int count, known;
    std::uint32_t possible;  // The last part may have these values.
    int effort;
  };

  // Where the free items of each pool start.
  struct Room {
    Part* parts;
    Option* options;
    int* ranks;
  };

  static bool is_single(Word bits) { return !(bits & (bits - 1)); }

  // Equal parts cancel.
  int split(const Part& position, Part* parts, int& known) const {
    int count = 0;
    game_.split(position, known, [&](const Part& part) {
      Part* const twin = std::find(parts, parts + count, part);
      if (twin < parts + count) {
        std::copy(twin + 1, parts + count, twin);
        --count;
        return;
      }
      parts[count] = part;
      ++count;
      if (count > 1 && parts[count - 2].cost() > part.cost()) {
        std::swap(parts[count - 2], parts[count - 1]);
      }
    });
    return count;
  }

  bool sum_has_value(const Part* parts, int count, int value, Room room) {
    for (int i = 0; i + 1 < count; ++i) {
      int own = 0;
      while (!is_worth(parts[i], own, room)) {
        ++own;
      }
      value ^= own;
    }
    return count ? is_worth(parts[count - 1], value, room) : value == 0;
  }

  Word possible_values(const Part& part) const {
    const Word stored = shared_.table.find(part);
    return stored ? stored : (Word(2) << std::min(kLargeValue, game_.longest_play(part))) - 1;
  }

  bool is_worth(const Part& part, int value, Room room) {
    const Word possible = possible_values(part);
    if (!(possible >> value & 1) || is_single(possible)) {
      return possible >> value & 1;
    }
    if (++expanded_ % 256 == 0) {
      check_in();
    }
    const bool is_large = part.cost() > kSmallPart;
    if (is_large) {
      mark_of(part).store(part.hash(), std::memory_order_relaxed);
    }
    const Word narrowed = narrow(part, possible, value, room);
    if (is_large) {
      mark_of(part).store(0, std::memory_order_relaxed);
    }
    shared_.table.store(part, std::uint32_t(narrowed));
    return narrowed >> value & 1;
  }

  // Rules out values until `value` is gone or alone.
  Word narrow(const Part& part, Word possible, int value, Room room) {
    Option* const options = room.options;
    const int open = look_up_options(part, possible, value, room);
    while (possible >> value & 1 && !is_single(possible)) {
      // If no option has the value tried, the part is worth that or less.
      const bool asks_directly = possible >> value > 1 && value < kRareValue;
      const int tried = asks_directly ? value : lowest_bit(possible);
      possible &= some_option_has(options, open, tried, room) ? ~(Word(1) << tried)
                                                              : (Word(2) << tried) - 1;
    }
    if (possible == Word(1) << kLargeValue) {
      throw TooLarge();
    }
    return possible;
  }

  // Takes the values of known options out of `possible`, and lists the others. It stops as soon as
  // `value` is gone. The smallest options come first, as they are the likeliest to be known.
  SPRAGUE_VECTORISED SPRAGUE_FLATTENED int look_up_options(const Part& part, Word& possible,
                                                           int value, Room& room) {
    const int count = game_.list_options(part, after_.get());
    sort_smallest_first(count);
    Option* const options = room.options;
    int open = 0;
    for (int next = 0; next < count + kLead; ++next) {
      if (next < count) {
        Option& option = options[next];
        option.parts = room.parts;
        option.known = 0;
        option.count = split(after_[order_[next]], room.parts, option.known);
        for (int i = 0; i < option.count; ++i) {
          shared_.table.prefetch(*room.parts++);
        }
      }
      if (next < kLead) {
        continue;
      }
      options[open] = looked_up(options[next - kLead]);
      if (options[open].count) {
        ++open;
        continue;
      }
      possible &= ~(Word(options[open].known < kLargeValue) << options[open].known);
      if (!(possible >> value & 1)) {
        return 0;
      }
    }
    for (Option* option = options; option < options + open; ++option) {
      const Part& largest = option->parts[option->count - 1];
      option->effort = game_.effort(largest, option->possible, option->count > 1);
    }
    room.options += open;
    return open;
  }

  // Counting the smaller keys has no branch to mispredict.
  void sort_smallest_first(int count) {
    for (int o = 0; o < count; ++o) {
      keys_[o] = after_[o].cost() << kIndexBits | o;
    }
    std::fill_n(&keys_[count], 8, INT32_MAX);
    for (int o = 0; o < count; ++o) {
      int rank = 0;
      for (int other = 0; other < (count + 7) / 8 * 8; ++other) {
        rank += keys_[other] < keys_[o];
      }
      order_[rank] = o;
    }
  }

  Option looked_up(const Option& whole) const {
    Option option{whole.parts, 0, whole.known, 0, 0};
    for (int i = 0; i < whole.count; ++i) {
      const std::uint32_t stored = shared_.table.find(whole.parts[i]);
      if (stored && is_single(stored)) {
        option.known ^= lowest_bit(stored);
      } else {
        option.parts[option.count++] = whole.parts[i];
        option.possible = stored;
      }
    }
    return option;
  }

  bool some_option_has(const Option* options, int count, int value, Room room) {
    // Each rank is an effort with the option's index below it.
    int* const ranks = room.ranks;
    for (int o = 0; o < count; ++o) {
      const Option& option = options[o];
      const int wanted = value ^ option.known;
      if (option.count > 1 || !option.possible || Word(option.possible) >> wanted & 1) {
        const int asking = option.count == 1 && wanted >= kRareValue ? kEffortOfRareValue : 0;
        *room.ranks++ = (option.effort + asking) * kMostMoves + o;
      }
    }
    std::sort(ranks, room.ranks);
    require_room(room);
    const auto has = [&](int rank) {
      const Option& option = options[rank & (kMostMoves - 1)];
      return sum_has_value(option.parts, option.count, value ^ option.known, room);
    };
    int* put_off = ranks;
    for (const int* rank = ranks; rank < room.ranks; ++rank) {
      if (rank > ranks && is_busy(options[*rank & (kMostMoves - 1)])) {
        *put_off++ = *rank;
      } else if (has(*rank)) {
        return true;
      }
    }
    return std::any_of(ranks, put_off, has);
  }

  // Each pool has room for one more position beyond its size. No pool fills before that of parts.
  void require_room(Room room) const {
    if (room.parts - parts_.get() > kPoolSize) {
      throw TooLarge();
    }
  }

  bool is_busy(const Option& option) {
    const Part& largest = option.parts[option.count - 1];
    return largest.cost() > kSmallPart &&
           mark_of(largest).load(std::memory_order_relaxed) == largest.hash();
  }

  std::atomic<Word>& mark_of(const Part& part) { return shared_.busy[part.hash() >> 52]; }

  void check_in() {
    const Word expanded = shared_.expanded.fetch_add(256) + 256;
    if (expanded > shared_.expanded_when_full || shared_.stopping) {
      throw Stop{};
    }
    if (pulse_) {
      (*pulse_)(0);
    }
  }

  Shared<Game>& shared_;
  const Game& game_;
  Pulse* pulse_;
  Word expanded_ = 0;
  const Int moves_ = game_.most_moves();
  std::unique_ptr<Part[]> parts_{new Part[kPoolSize + (moves_ + 1) * game_.most_parts()]};
  std::unique_ptr<Option[]> options_{new Option[kPoolSize + moves_]};
  std::unique_ptr<int[]> ranks_{new int[kPoolSize + moves_]};
  // These serve one position at a time.
  std::unique_ptr<Part[]> after_{new Part[moves_ + 1]};
  std::unique_ptr<int[]> keys_{new int[moves_ + 8]}, order_{new int[moves_]};
};

// A game with its table, which stays from question to question.
template <class Game>
class Solver {
 public:
  explicit Solver(const Game& game) : shared_(new Shared<Game>{game}) {}

  const Game& game() const { return shared_->game; }
  Word expanded() const { return shared_->expanded; }
  std::size_t bytes() const { return shared_->table.bytes(); }

  // A full table stops the threads. After it has grown they start again, and find their work in it.
  bool has_value(const typename Game::Part& position, int value, std::size_t bytes,
                 unsigned threads, Pulse& pulse) {
    if (value < 0 || value > kLargeValue) {
      throw TooLarge();
    }
    const auto caller = std::this_thread::get_id();
    std::atomic<int> answer{-1};
    const auto work = [&](Word) {
      const StopOthers on_leaving{shared_->stopping};
      try {
        if (!shared_->stopping) {
          Pulse* const own_pulse = std::this_thread::get_id() == caller ? &pulse : nullptr;
          answer = Search<Game>(*shared_, own_pulse).has_value(position, value);
        }
      } catch (const Stop&) {
        // Another thread has the answer, or the table must grow first.
      }
    };
    while (answer < 0) {
      prepare(bytes, threads);
      share_tasks(position.cost() > 2 * kSmallPart ? threads : 1, threads, work, [](Word) {});
    }
    return answer;
  }

 private:
  struct StopOthers {
    std::atomic<bool>& stopping;
    ~StopOthers() { stopping = true; }
  };

  void prepare(std::size_t bytes, unsigned threads) {
    auto& table = shared_->table;
    if (shared_->expanded > table.capacity() && table.may_grow(bytes)) {
      table.grow(bytes, threads);
    }
    shared_->expanded_when_full = table.may_grow(bytes) ? table.capacity() : ~Word(0);
    shared_->stopping = false;
    for (auto& mark : shared_->busy) {
      mark.store(0, std::memory_order_relaxed);
    }
  }

  std::unique_ptr<Shared<Game>> shared_;
};

}  // namespace sprague::nimber_search
