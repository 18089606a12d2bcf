// A transposition table that threads share. It grows up to a budget, and then forgets the entries
// that are cheapest to compute again.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>

#include "../pages.hpp"
#include "../portable.hpp"
#include "../supervision.hpp"

namespace sprague::nimber_search {

// Keys are stored whole, so a look-up never answers for another key. A key is a few words with
// hash() and cost(), and Key{} is no key. A value is a set of bits that only shrinks, and is never
// empty.
template <class Key>
class BoundedTable {
 public:
  void prefetch(const Key& key) const { sprague::prefetch(&bucket_of(key)); }

  // Returns 0 if the key is absent. A bucket's version is odd while it is written.
  std::uint32_t find(const Key& key) const {
    const Bucket& bucket = bucket_of(key);
    while (true) {
      const std::uint32_t version = bucket.version.load(std::memory_order_acquire);
      std::uint32_t value = 0;
      for (int i = 0; i < kSlots; ++i) {
        value |= get(bucket.values[i]) & -std::uint32_t(bucket.key(i) == key);
      }
      std::atomic_thread_fence(std::memory_order_acquire);
      if (version % 2 == 0 && get(bucket.version) == version) {
        return value;
      }
    }
  }

  void store(const Key& key, std::uint32_t value) {
    Bucket& bucket = bucket_of(key);
    std::uint32_t version;
    do {
      version = get(bucket.version) & ~1u;
    } while (
        !bucket.version.compare_exchange_weak(version, version + 1, std::memory_order_acquire));
    std::atomic_thread_fence(std::memory_order_release);
    bucket.merge(key, value);
    bucket.version.store(version + 2, std::memory_order_release);
  }

  // With more entries than this, the table should grow.
  std::size_t capacity() const { return 2 * kSlots * buckets_.size() / 3; }

  std::size_t bytes() const { return buckets_.bytes(); }

  bool may_grow(std::size_t bytes) const { return larger_size(bytes) > buckets_.size(); }

  // No other thread may use the table meanwhile.
  void grow(std::size_t bytes, unsigned threads) {
    const Pages<Bucket> old = std::exchange(buckets_, Pages<Bucket>(larger_size(bytes)));
    const auto move_some = [&](std::size_t task) {
      const std::size_t stop = std::min(old.size(), (task + 1) * kBucketsPerTask);
      for (std::size_t index = task * kBucketsPerTask; index < stop; ++index) {
        for (int i = 0; i < kSlots && get(old[index].values[i]); ++i) {
          store(old[index].key(i), get(old[index].values[i]));
        }
      }
    };
    share_tasks(old.size() / kBucketsPerTask + 1, threads, move_some, [](std::size_t) {});
  }

 private:
  static constexpr int kWords = sizeof(Key) / sizeof(Word);
  // So many fill a cache line, or a few.
  static constexpr int kSlots = kWords == 1 ? 5 : kWords == 3 ? 2 : 3;
  static constexpr std::size_t kBucketsPerTask = 1 << 17;

  template <class T>
  static T get(const std::atomic<T>& cell) {
    return cell.load(std::memory_order_relaxed);
  }

  struct alignas(64) Bucket {
    std::atomic<Word> words[kSlots][kWords];
    std::atomic<std::uint32_t> values[kSlots], version;

    Key key(int slot) const {
      Word loaded[kWords];
      std::transform(words[slot], words[slot] + kWords, loaded, get<Word>);
      Key key;
      std::memcpy(&key, loaded, sizeof key);
      return key;
    }

    void put(int slot, const Key& key, std::uint32_t value) {
      Word stored[kWords];
      std::memcpy(stored, &key, sizeof key);
      for (int i = 0; i < kWords; ++i) {
        words[slot][i].store(stored[i], std::memory_order_relaxed);
      }
      values[slot].store(value, std::memory_order_relaxed);
    }

    // A new key takes the first empty slot, or else that of the cheapest key.
    void merge(const Key& added, std::uint32_t value) {
      int slot = 0;
      for (int i = kSlots; i--;) {
        if (key(i) == added) {
          put(i, added, value & get(values[i]));
          return;
        }
        if (i == kSlots - 1 || key(i).cost() <= key(slot).cost()) {
          slot = i;
        }
      }
      put(slot, added, value);
    }
  };

  // The old buckets count against the budget too, so the last step is a long one.
  std::size_t larger_size(std::size_t bytes) const {
    const std::size_t size = buckets_.size();
    const std::size_t most = std::min<std::size_t>(bytes / sizeof(Bucket), UINT32_MAX);
    return 6 * size <= most ? 2 * size : most - std::min(most, size);
  }

  Bucket& bucket_of(const Key& key) const {
    return buckets_[(key.hash() >> 32) * buckets_.size() >> 32];
  }

  Pages<Bucket> buckets_{1024};
};

}  // namespace sprague::nimber_search
