// The three-pile number game's table by a line sieve written for that game alone.
// Prints the seconds, then the sum of the values and the last value.
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <vector>

int main() {
  constexpr int kSide = 301, kWords = 8;
  struct Set {
    std::uint64_t words[kWords] = {};
  };
  const auto started = std::chrono::steady_clock::now();
  std::vector<std::uint16_t> table(kSide * kSide * kSide);
  std::vector<Set> along_a(kSide * kSide), diagonals(4 * kSide * kSide);
  for (int a = 0; a < kSide; ++a) {
    std::vector<Set> along_b(kSide);
    for (int b = 0; b < kSide; ++b) {
      Set along_c;
      for (int c = 0; c < kSide; ++c) {
        Set &first = along_a[b * kSide + c], &second = along_b[c];
        Set& diagonal = diagonals[(b - a + kSide) * 2 * kSide + c - a + kSide];
        int word = 0;
        std::uint64_t open;
        while (!(open = ~(first.words[word] | second.words[word] | along_c.words[word] | diagonal.words[word])))
          ++word;
        table[(a * kSide + b) * kSide + c] = std::uint16_t(64 * word + __builtin_ctzll(open));
        for (Set* set : {&first, &second, &along_c, &diagonal}) set->words[word] |= open & -open;
      }
    }
  }
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - started;
  long long sum = 0;
  for (int value : table) sum += value;
  std::printf("%f\n%lld %d\n", seconds.count(), sum, table.back());
}
