// Values under an octal code. engines/heap_values.py has the argument for correctness.
#include <nanobind/stl/vector.h>

#include <array>
#include <cstring>
#include <numeric>
#include <stdexcept>

#include "binding.hpp"

namespace sprague {
namespace {

using Value = std::int16_t;
using Values = nb::ndarray<Value, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Vector = std::vector<Int>;
using Byte = std::uint8_t;

// A block is 248 totals: 256 bits, less 8 so that any shift fits a load at a whole byte.
constexpr Int kLanes = 248, kWindow = 1 << 15, kEpoch = 1 << 17, kRowBytes = (kWindow + kEpoch) / 8 + 192;
constexpr Int kQuietHeaps = 400, kWitnesses = 400, kMostBlockValue = 2048;
constexpr Int kBlocksPerCheck = 48, kRelayHeaps = 512, kFirstRelayHeap = 16384;
constexpr unsigned kMostThreads = 16;

// Aligned for AVX2 whichever version of a function touches it.
struct alignas(32) Lanes {
  FourWords words = {};

  void add(const Byte* bits) {
    FourWords loaded;
    std::memcpy(&loaded, bits, sizeof loaded);
    words |= loaded;
  }
  void add_lowered(const Lanes& other, int shift) {
    for (int i = 0; i < 4; ++i) words[i] |= other.words[i] >> shift | (i < 3 ? other.words[i + 1] << 1 << (63 - shift) : 0);
  }
  Lanes raised(int shift) const {
    Lanes result;
    for (int i = 0; i < 4; ++i) result.words[i] = words[i] << shift | (i ? words[i - 1] >> 1 >> (63 - shift) : 0);
    return result;
  }
  bool covers(const Lanes& other) const {
    const FourWords missing = other.words & ~words;
    return !(missing[0] | missing[1] | missing[2] | missing[3]);
  }
};

// Where to load the partners of some small heaps, grouped by the shift that each load needs.
using Loads = std::array<std::vector<std::int32_t>, 8>;

// Clears the lanes of `wanted` that some load reaches, and stops as soon as all are.
SPRAGUE_VECTORISED void witness(const Byte* block, const Loads& loads, Lanes& wanted) {
  for (int shift = 0; shift < 8 && !Lanes().covers(wanted); ++shift) {
    Lanes found, reached;
    const Lanes goal = wanted.raised(shift);
    const std::int32_t *at = loads[shift].data(), *end = at + loads[shift].size();
    for (; end - at >= 16 && !found.covers(goal); at += 16)
      for (int i = 0; i < 16; ++i) found.add(block + at[i]);
    if (end - at < 16)
      while (at < end) found.add(block + *at++);
    reached.add_lowered(found, shift);
    for (int i = 0; i < 4; ++i) wanted.words[i] &= ~reached.words[i];
  }
}

// Each of the four words is transposed across the 64 rows.
SPRAGUE_VECTORISED void transpose(Lanes* rows) {
  Word mask = 0xffffffff;
  for (int span = 32; span; span /= 2, mask ^= mask << span)
    for (int row = 0; row < 64; row = (row + span + 1) & ~span)
      for (int i = 0; i < 4; ++i) {
        const Word swapped = (rows[row].words[i] >> span ^ rows[row + span].words[i]) & mask;
        rows[row].words[i] ^= swapped << span, rows[row + span].words[i] ^= swapped;
      }
}

// Whether some x in [from, stop) has values[x] ^ values[total - x] == wanted.
SPRAGUE_VECTORISED bool has_pair(const Value* values, const Value* mirrored, Int from, Int stop, Value wanted) {
  for (; from + 256 <= stop; from += 256) {
    std::uint16_t least = 0xffff;
    for (Int x = 0; x < 256; ++x) least = std::min<std::uint16_t>(least, values[from + x] ^ mirrored[from + x] ^ wanted);
    if (!least) return true;
  }
  for (; from < stop; ++from)
    if ((values[from] ^ mirrored[from]) == wanted) return true;
  return false;
}

SPRAGUE_VECTORISED bool has_pair_unmirrored(const Value* values, Int total, Int from, Int stop, Value wanted) {
  for (; from + 256 <= stop; from += 256) {
    const Value *rising = values + from, *falling = values + total - from;
    std::uint16_t least = 0xffff;
    for (Int x = 0; x < 256; ++x) least = std::min<std::uint16_t>(least, rising[x] ^ falling[-x] ^ wanted);
    if (!least) return true;
  }
  for (; from < stop; ++from)
    if ((values[from] ^ values[total - from]) == wanted) return true;
  return false;
}

// The XORs are taken many at a time, which leaves one load and one store for each pair.
SPRAGUE_VECTORISED void mark_pairs(const Value* values, Int total, Int from, Int stop, Byte* __restrict seen) {
  for (std::uint16_t xors[128]; from + 128 <= stop; from += 128) {
    const Value *rising = values + from, *falling = values + total - from;
    for (Int x = 0; x < 128; ++x) xors[x] = rising[x] ^ falling[-x];
    for (Int x = 0; x < 128; x += 8)
      for (Int i = 0; i < 8; ++i) seen[xors[x + i]] = 1;
  }
  for (; from < stop; ++from) seen[values[from] ^ values[total - from]] = 1;
}

class Octal {
 public:
  Octal(Vector to_none, Vector to_one, const Vector& to_two, const Vector& to_unequal)
      : to_none_(std::move(to_none)), to_one_(std::move(to_one)) {
    for (Int removed : to_two) splits_.push_back({removed, 0});
    for (Int removed : to_unequal) splits_.push_back({removed, 1});
    std::sort(splits_.begin(), splits_.end());
    for (Int removed : to_one_)
      if (removed < 1) throw std::invalid_argument("a move must remove something");
    if (!splits_.empty() && splits_[0].first < 0) throw std::invalid_argument("a move adds tokens");
    for (const Vector* group : {&to_none_, &to_one_})
      for (Int removed : *group) reach_ = std::max(reach_, removed);
    for (const auto& split : splits_) reach_ = std::max(reach_, split.first);
  }

  // The first `given` values are trusted, which lets a run resume. It fills up to `stop`.
  void extend(Values buffer, Int given, Int stop, unsigned threads, nb::handle report) {
    if (stop > Int(buffer.size()) || given > stop || given < known_) throw std::invalid_argument("bad range");
    Pulse pulse = python_pulse(report);
    nb::gil_scoped_release unlocked;
    values_ = buffer.data(), threads_ = std::clamp(threads, 1u, kMostThreads);
    while (known_ < given) {
      if (values_[known_] < 0) throw std::invalid_argument("a negative value");
      accept(values_[known_]);
    }
    while (known_ < stop) {
      if (known_ >= next_mask_at_) choose_mask();
      if (suits_blocks(stop)) run_epoch(stop, pulse);
      if (suits_relay()) run_relay(std::min(stop, known_ + kRelayHeaps)), pulse(double(known_) / double(stop));
      if (known_ < stop) accept(exact(known_));
      if (known_ % 16 == 0) pulse(double(known_) / double(stop));
    }
  }

  Int known_ = 0, largest_ = 0;
  Int last_rare() const { return rare_.empty() ? 0 : rare_.back(); }

 private:
  // A symbol is a value with its heap's parity below it, counted from the removals'.
  Int symbol(Int value, Int heap) const { return 2 * value + ((heap + (splits_.empty() ? 0 : splits_[0].first)) & 1); }
  bool is_common(Int value, Int heap) const { return is_common_[symbol(value, heap)]; }

  void accept(Int value) {
    if (value > INT16_MAX) throw std::overflow_error("a value outgrew 16 bits");
    largest_ = std::max(largest_, value);
    if (value >= bound_) {
      while (value >= bound_) bound_ *= 2;
      classify();
    }
    values_[known_] = Value(value);
    if (known_) ++counts_[symbol(value, known_)];
    if (known_ && mask_ && !is_common(value, known_)) rare_.push_back(known_);
    ++known_;
  }

  void classify() {
    counts_.resize(2 * bound_), is_common_.resize(4 * bound_), seen_.resize(2 * bound_ + 64);
    for (Int own = 1; own < 4 * bound_; ++own) is_common_[own] = is_common_[own & (own - 1)] ^ bool(own & -own & mask_);
  }

  // The mask under which the fewest heaps are rare: the least entry of a Walsh-Hadamard transform.
  void choose_mask() {
    next_mask_at_ = known_ + known_ / 4;
    if (splits_.empty()) return;
    Vector sums = counts_;
    for (std::size_t span = 1; span < sums.size(); span *= 2)
      for (std::size_t i = 0; i < sums.size(); i = (i + span + 1) & ~span)
        sums[i] += sums[i + span], sums[i + span] = sums[i] - 2 * sums[i + span];
    auto has_other_parity = [&](const auto& split) { return (split.first ^ splits_[0].first) & 1; };
    const Int step = std::any_of(splits_.begin(), splits_.end(), has_other_parity) ? 2 : 1;
    Int best = 0;
    for (Int mask = 0; mask < Int(sums.size()); mask += step) best = sums[mask] < sums[best] ? mask : best;
    if ((sums[0] + sums[best]) / 2 > known_ / 3) best = 0;
    if (best == mask_) return;
    mask_ = best, classify(), rare_.clear();
    for (Int heap = 1; mask_ && heap < known_; ++heap)
      if (!is_common(values_[heap], heap)) rare_.push_back(heap);
  }

  bool has_sparse_space() const { return mask_ && Int(rare_.size()) * 8 < known_; }

  bool suits_relay() const {
    return threads_ > 1 && !splits_.empty() && !has_sparse_space() && known_ > kFirstRelayHeap + reach_;
  }

  // Heaps without a sparse space, on several threads. They finish in order, so only the last few
  // before a thread's own can be unknown. Those are left until its turn has come.
  void run_relay(Int stop) {
    Value* const mirrored = mirror(stop);
    const Int first = known_, late = threads_ + 1;
    std::atomic<Int> finished{first};
    std::atomic<bool> overflowed{false};
    auto run = [&](Int task) {
      const Int heap = first + task, marked = std::min(12 * largest_ + late, (heap - reach_) / 2);
      std::array<Byte, INT16_MAX + 2> seen{};
      const Value* values = values_;
      (void)finished.load();  // makes the finished heaps' values visible here
      auto mark = [&](Int from, Int until) {
        for (const auto& split : splits_) mark_pairs(values, heap - split.first, from, until, seen.data());
      };
      Int value = 0;
      auto rise = [&] {
        while (value <= INT16_MAX && (seen[value] || splits_to(heap, value, marked, mirrored))) ++value;
      };
      for (Int removed : to_one_)
        if (removed >= late) seen[values[heap - removed]] = 1;
      mark(late, marked), rise();
      while (finished < heap) std::this_thread::yield();
      for (Int removed : to_one_) seen[values[heap - removed]] = 1;
      if (mark(1, late); seen[value]) rise();
      if (value > INT16_MAX) overflowed = true, value = 0;
      values_[heap] = mirrored[-heap] = Value(value);
      finished = heap + 1;
    };
    share_tasks(stop - first, threads_, run, [](Int) {});
    if (overflowed) throw std::overflow_error("a value outgrew 16 bits");
    while (known_ < stop) accept(values_[known_]);
  }

  // One heap, with nothing guessed.
  Int exact(Int heap) {
    const Value* values = values_;
    Byte* seen = seen_.data();
    std::fill_n(seen, bound_ + 1, 0);
    for (Int removed : to_none_) seen[0] |= removed == heap;
    for (Int removed : to_one_)
      if (removed < heap) seen[values[heap - removed]] = 1;
    // Marking a pair costs as much as comparing some twenty, so only the first are marked.
    const bool is_sparse = has_sparse_space();
    const Int marked = 1 + std::min(12 * largest_, heap);
    for (const auto& [removed, unequal] : splits_) {
      const Int total = heap - removed, stop = std::min(marked, (total - unequal) / 2 + 1);
      mark_pairs(values, total, 1, stop, seen);
      for (std::size_t i = 0; is_sparse && i < rare_.size() && rare_[i] < total; ++i)
        if (2 * rare_[i] != total) seen[values[rare_[i]] ^ values[total - rare_[i]]] = 1;
    }
    const Value* mirrored = is_sparse ? nullptr : mirror(known_);
    for (Int value = 0;; ++value) {
      if (seen[value]) continue;
      if (value >= bound_ || (is_sparse && is_common(value, heap))) return value;
      if (!splits_to(heap, value, marked, mirrored)) return value;
    }
  }

  // Whether a split whose smaller part is at least `from` has this value.
  bool splits_to(Int heap, Int value, Int from, const Value* mirrored) const {
    return std::any_of(splits_.begin(), splits_.end(), [&](const auto& split) {
      const Int total = heap - split.first, stop = (total - split.second) / 2 + 1;
      if (stop <= from) return false;
      return mirrored ? has_pair(values_, mirrored - total, from, stop, Value(value))
                      : has_pair_unmirrored(values_, total, from, stop, Value(value));
    });
  }

  // A reversed copy, in which heap n is at the result minus n. Only games without a mask need it.
  Value* mirror(Int room) {
    if (splits_.empty()) return nullptr;
    if (Int(mirror_.size()) <= room) mirror_.assign(room + room / 4 + 64, 0), mirrored_ = 0;
    for (; mirrored_ < known_; ++mirrored_) mirror_.end()[-1 - mirrored_] = values_[mirrored_];
    return &mirror_.back();
  }

  bool suits_blocks(Int stop) const {
    return has_sparse_space() && reach_ < 64 && known_ > 2048 && known_ + kLanes <= stop && bound_ <= kMostBlockValue &&
           known_ > std::max(last_rare(), last_setback_) + kQuietHeaps;
  }

  void set_bit(Int heap) { bits_[values_[heap] * kRowBytes + (heap - origin_) / 8] |= Byte(1 << (heap - origin_) % 8); }

  // Adds the load that shows, for each lane, whether the heap `back` below its total has `value`.
  static void add_load(Loads& loads, Int value, Int back) {
    loads[-back & 7].push_back(std::int32_t(value * kRowBytes + ((-back - (-back & 7)) / 8)));
  }

  // The lanes are the totals left by the smallest removal. `first` is that of heap known_.
  void prepare_epoch(Int first, Int stop) {
    const Int least = splits_[0].first, rows = largest_ + 1;
    origin_ = first - kWindow - 128;
    bits_.assign(rows * kRowBytes, 0);
    Vector frequent(rows), recent(rows);
    has_row_.resize(2 * bound_ + 64);
    for (Int heap = std::max<Int>(origin_, 1); heap < known_; ++heap)
      set_bit(heap), ++recent[values_[heap]], has_row_[values_[heap]] = 1;
    far_.assign(rows, {}), witnesses_.assign(rows, {}), near_.clear();
    for (Int heap : rare_) {
      if (heap < kLanes || heap > kWindow) near_.push_back({heap, values_[heap]});
      for (Int value = 0; heap >= kLanes && heap <= kWindow && value < rows; ++value)
        if ((is_common(value, 0) || is_common(value, 1)) && has_row_[value ^ values_[heap]])
          add_load(far_[value], value ^ values_[heap], heap);
    }
    // A rare value is likeliest as the XOR of a small heap's value and a frequent one.
    const Int window = std::min({kWindow, (first - reach_) / 2 - 1, stop - known_ + 1024});
    std::vector<std::array<Vector, 8>> backs(bound_);
    for (Int heap = 1; heap <= window; ++heap)
      for (const auto& split : splits_) backs[values_[heap]][(heap + split.first - least) & 7].push_back(heap + split.first - least);
    std::iota(frequent.begin(), frequent.end(), 0);
    std::sort(frequent.begin(), frequent.end(), [&](Int a, Int b) { return recent[a] > recent[b]; });
    while (!recent[frequent.back()]) frequent.pop_back();
    for (Int value = 0; value < rows; ++value) {
      if (is_common(value, 0) && is_common(value, 1)) continue;
      for (Int removed : to_one_) add_load(witnesses_[value], value, removed - least);
      for (int residue = 0; residue < 8; ++residue) {
        Int room = kWitnesses;
        for (Int partner : frequent) {
          const Vector& own = backs[partner ^ value][residue];
          // Spread out: in a nearly periodic game, neighbours witness the same heaps.
          const std::size_t step = own.size() / (kWitnesses / 4) + 1;
          for (std::size_t i = 0; i < own.size() && room > 0; i += step, --room) add_load(witnesses_[value], partner, own[i]);
          if (!room) break;
        }
      }
    }
  }

  void run_epoch(Int stop, Pulse& pulse) {
    const Int least = splits_[0].first, first = known_ - least, words = largest_ / 64 + 1;
    mirror_ = {};
    prepare_epoch(first, stop);
    reached_.resize(64 * words), ring_.assign(64 * words, 0), commons_.assign(2 * words, 0);
    for (Int own = 0; own < 2 * (largest_ + 1); ++own)
      commons_[own % 2 * words + own / 128] |= Word(is_common(own / 2, own % 2)) << own / 2 % 64;
    for (Int total = first - (splits_.back().first - least); total < first; ++total)
      for (Int heap : rare_) {
        const Int value = values_[heap] ^ values_[total - heap];
        if (value < 64 * words) ring_[total % 64 * words + value / 64] |= Word{1} << value % 64;
      }
    const Int end = known_ + std::min(kEpoch, stop - known_) / kLanes * kLanes;
    for (Int blocks = 1; known_ < end; blocks = std::min(2 * blocks, kBlocksPerCheck)) {
      pulse(double(known_) / double(stop));
      const Int goal = std::min(end, known_ + blocks * kLanes);
      Int guessed = known_;
      for (Int heap = known_; heap < goal && guessed == heap; heap += kLanes) guessed += guess_block(heap, words);
      std::vector<Int> sound((guessed - known_ + kLanes - 1) / kLanes);
      auto check = [&](Int block) {
        const Int heap = known_ + block * kLanes, count = std::min(kLanes, guessed - heap);
        const Int verified = verify(heap, count);
        sound[block] = verified < count ? heap + verified : guessed;
      };
      // With few values, starting a thread costs more than it saves.
      share_tasks(sound.size(), largest_ > 64 ? threads_ : 1, check, [](Int) {});
      const Int verified = sound.empty() ? known_ : *std::min_element(sound.begin(), sound.end());
      for (; known_ < verified; ++known_) ++counts_[symbol(values_[known_], known_)];
      if (known_ < goal) return void(last_setback_ = known_);
    }
  }

  // Where the rows hold the totals of the block that starts at this heap.
  const Byte* block_of(Int heap) const { return &bits_[(heap - splits_[0].first - origin_) / 8]; }

  Int guess_block(Int heap, Int words) {
    std::fill(reached_.begin(), reached_.end(), Lanes());
    for (Int value = 0; value <= largest_; ++value) {
      if (!is_common(value, 0) && !is_common(value, 1)) continue;
      Lanes open{{~Word{0}, ~Word{0}, ~Word{0}, ~Word{0} >> (256 - kLanes)}};
      witness(block_of(heap), far_[value], open);
      reached_[value].words = ~open.words;
    }
    for (Int word = 0; word < words; ++word) transpose(&reached_[64 * word]);
    return words == 1 ? guess<1>(heap) : words == 2 ? guess<2>(heap) : guess<0>(heap);
  }

  // Gives each heap the least common value that it cannot reach. Returns how many it did.
  template <Int kWords>
  Int guess(Int first) {
    const Int words = kWords ? kWords : largest_ / 64 + 1;
    Value* const values = values_;
    Byte* const seen = seen_.data();
    for (Int lane = 0; lane < kLanes; ++lane) {
      const Int heap = first + lane, total = heap - splits_[0].first;
      Word* set = &ring_[total % 64 * words];
      if (kWords == 1 && bound_ <= 64) {
        Word marks = 0;
        for (const auto& [rare, value] : near_) marks |= Word{1} << (value ^ values[total - rare]);
        set[0] = marks | reached_[lane % 64].words[lane / 64];
      } else {
        std::fill_n(seen, 64 * words, 0);
        for (const auto& [rare, value] : near_) seen[value ^ values[total - rare]] = 1;
        for (Int word = 0; word < words; ++word)
          set[word] = bits_of(seen + 64 * word) | reached_[64 * word + lane % 64].words[lane / 64];
      }
      Word open = 0;
      Int word = 0;
      for (; word < words && !open; ++word) {
        open = commons_[heap % 2 * words + word];
        for (const auto& split : splits_) open &= ~ring_[(heap - split.first) % 64 * words + word];
        for (Int removed : to_one_) open &= ~(Word(values[heap - removed] / 64 == word) << values[heap - removed] % 64);
      }
      const Int value = open ? 64 * (word - 1) + lowest_bit(open) : 0;
      if (!open || !has_row_[value]) return lane;
      values[heap] = Value(value);
      set_bit(heap);
    }
    return kLanes;
  }

  // How many of the guesses, from the first, reach every smaller rare value.
  Int verify(Int first, Int guessed) const {
    Lanes above;
    for (Int value = largest_; value >= 0; --value) {
      // Lane 0 is heap first, so even lanes share its parity.
      const Word rare = (is_common(value, first) ? 0 : 0x5555555555555555) |
                        (is_common(value, first + 1) ? 0 : 0xaaaaaaaaaaaaaaaa);
      Lanes wanted, own;
      for (int i = 0; i < 4; ++i) wanted.words[i] = above.words[i] & rare;
      wanted.words[3] &= ~Word{0} >> (256 - kLanes);
      witness(block_of(first), witnesses_[value], wanted);
      for (int i = 0; i < 4; ++i)
        for (Word left = wanted.words[i]; left; left &= left - 1)
          if (const Int lane = 64 * i + lowest_bit(left); lane < guessed && !splits_to(first + lane, value, 1, nullptr))
            guessed = lane;
      own.add(&bits_[value * kRowBytes + (first - origin_) / 8]);
      above.add_lowered(own, int((first - origin_) % 8));
    }
    return guessed;
  }

  Vector to_none_, to_one_, counts_ = Vector(2), rare_;
  std::vector<std::pair<Int, Int>> splits_;  // the removal, and 1 if the parts must be unequal
  Value* values_ = nullptr;
  unsigned threads_ = 1;
  Int reach_ = 0, bound_ = 1, mask_ = 0, next_mask_at_ = 128, last_setback_ = 0, origin_ = 0, mirrored_ = 0;
  std::vector<Byte> is_common_ = std::vector<Byte>(4), seen_ = std::vector<Byte>(66);
  std::vector<Byte> has_row_;  // the values that the loads take into account
  std::vector<Value> mirror_;
  std::vector<Byte> bits_;  // for each value, a row with one bit a heap from origin_
  std::vector<Loads> far_, witnesses_;
  std::vector<std::pair<Int, Int>> near_;  // rare heaps that the rows cannot serve, with their values
  std::vector<Lanes> reached_;
  std::vector<Word> ring_, commons_;  // sets of values: for the last 64 totals, and for each parity
};

}  // namespace

void bind_octal(nb::module_& module) {
  nb::class_<Octal>(module, "Octal")
      .def(nb::init<Vector, Vector, const Vector&, const Vector&>())
      .def("extend", &Octal::extend)
      .def_ro("known", &Octal::known_)
      .def_ro("largest", &Octal::largest_)
      .def_prop_ro("last_rare", &Octal::last_rare);
}

}  // namespace sprague
