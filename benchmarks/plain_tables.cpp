// Two tables as a contestant would write them in C++.
//
//     g++ -O3 -march=native plain_tables.cpp -o plain_tables
//     ./plain_tables cards < DECK     The value of the whole deck, under the rule of data_rules.py.
//     ./plain_tables kayles COUNT     Writes values.csv, from the period of Kayles.
#include <cstdio>
#include <iostream>
#include <iterator>
#include <string>
#include <vector>

std::vector<unsigned> partners;
std::vector<signed char> known;

int grundy(unsigned hand) {
  if (known[hand] >= 0) {
    return known[hand];
  }
  unsigned long long reached = 0;
  for (unsigned left = hand; left; left &= left - 1) {
    for (unsigned others = partners[__builtin_ctz(left)] & left; others; others &= others - 1) {
      reached |= 1ull << grundy(hand ^ (left & -left) ^ (others & -others));
    }
  }
  return known[hand] = __builtin_ctzll(~reached);
}

void cards() {
  const std::vector<std::string> deck{std::istream_iterator<std::string>(std::cin), {}};
  partners.resize(deck.size());
  for (std::size_t i = 0; i < deck.size(); ++i) {
    for (std::size_t j = i + 1; j < deck.size(); ++j) {
      partners[i] |= (deck[i][0] == deck[j][0] || deck[i][1] == deck[j][1]) << j;
    }
  }
  known.assign(1u << deck.size(), -1);
  std::printf("%d\n", grundy((1u << deck.size()) - 1));
}

void kayles(int count) {
  std::vector<int> values(200);
  for (int heap = 1; heap < 200; ++heap) {
    unsigned reached = 0;
    for (int rest = heap - 1; rest >= heap - 2; --rest) {
      for (int left = 0; left <= rest; ++left) {
        reached |= 1u << (values[left] ^ values[rest - left]);
      }
    }
    values[heap] = __builtin_ctz(~reached);
  }
  std::FILE* const file = std::fopen("values.csv", "w");
  std::fputs("n,grundy\n", file);
  for (int heap = 0; heap < count; ++heap) {
    std::fprintf(file, "%d,%d\n", heap, values[heap < 200 ? heap : 120 + heap % 12]);
  }
  std::fclose(file);
}

int main(int, char** arguments) {
  if (std::string(arguments[1]) == "cards") {
    cards();
  } else {
    kayles(std::stoi(arguments[2]));
  }
}
