"""Routines for the shapes of move that a theorem covers, and no formula of the prover."""

from sprague.contest.submissions.solvers import Routine
from sprague.core.answers import Basis
from sprague.formulas.exports.whole import WHOLE_LANGUAGES
from sprague.formulas.whole.parser import parse_whole

_RULER = {
    "cpp": "long long grundy(long long cell) { return cell & -cell; }\n",
    "python": "def grundy(cell):\n    return cell & -cell\n",
}

# catalogue/coins/array_values.py has the argument, and a faster method.
_MULTIPLES = {
    "cpp": """#include <unordered_map>
#include <vector>
using namespace std;

// A lone cell with p multiples in the array. Its moves leave the cells of p / 2, ..., p / k.
int of_quotient(long long p) {
  static vector<int> small(1 << 16, -1);
  static unordered_map<long long, int> large;
  int& known = p < 1 << 16 ? small[p] : large.emplace(p, -1).first->second;
  if (known >= 0) return known;
  vector<char> seen(2);
  seen[0] = true;
  int total = 0;
  for (long long k = 2, last; k <= p; k = last + 1) {
    const long long quotient = p / k;
    last = p / quotient;
    const int after = total ^ of_quotient(quotient);
    if (after + 2 > (int)seen.size()) seen.resize(after + 2);
    seen[after] = true;
    if ((last - k) % 2 == 0) total = after;  // Equal values cancel in pairs.
  }
  for (known = 0; seen[known];) ++known;
  return known;
}

int grundy(long long cell@PARAMETER) { return of_quotient(@LENGTH / cell); }
""",
    "python": '''from functools import cache


@cache
def of_quotient(p):
    """A lone cell with p multiples in the array. Its moves leave the cells of p / 2, ..., p / k."""
    seen, total, k = {0}, 0, 2
    while k <= p:
        quotient = p // k
        last = p // quotient
        after = total ^ of_quotient(quotient)
        seen.add(after)
        if (last - k) % 2 == 0:  # Equal values cancel in pairs.
            total = after
        k = last + 1
    return min(set(range(len(seen) + 1)) - seen)


def grundy(cell@PARAMETER):
    return of_quotient(@LENGTH // cell)
''',
}
_LENGTH_PARAMETER = {"cpp": ", long long length", "python": ", length"}


def ruler_routine() -> Routine:
    standing = "Proved: a move turns any run that ends at a head, as in the Ruler game."
    return Routine(_RULER.__getitem__, True, (), Basis.PROVED, standing)


def pruning_routine() -> Routine:
    claim = parse_whole("recurse(tree, lambda children: xor(x + 1 for x in children))")
    standing = "Proved: a move removes a subtree, so a child is worth its own tree's value plus 1."

    def source(language: str) -> str:
        return WHOLE_LANGUAGES[language](claim, "This is the colon principle.")

    return Routine(source, True, (), Basis.PROVED, standing)


def multiples_routine(length: int | str) -> Routine:
    """`length` is the array's, or the parameter that gives it."""
    parameters = (length,) if isinstance(length, str) else ()

    def source(language: str) -> str:
        text = _MULTIPLES[language].replace("@LENGTH", "length" if parameters else str(length))
        return text.replace("@PARAMETER", _LENGTH_PARAMETER[language] if parameters else "")

    standing = (
        f"Computed, with no guess: a move turns multiples of a cell x, so {length} // x sets the "
        "cell's value, and each such quotient is evaluated."
    )
    return Routine(source, True, parameters, Basis.COMPUTED, standing)
