"""Hypothesis strategies that write the source text of rules."""

import itertools
import linecache

from hypothesis import strategies as st

PRELUDE = """\
from itertools import combinations
from math import gcd, isqrt
import sprague as sg
TABLE = [(7 * i * i + 3) % 11 for i in range(60)]
RISING = [i * i // 3 + 1 for i in range(1, 50)]
def clamp(x, top=5):
    if x < 0:
        return 0
    return top if x > top else x
def digit_sum(x):
    total, x = 0, abs(x)
    while x:
        total += x % 3
        x //= 3
    return total
def upto(x, step):
    for value in range(0, x, step):
        if value == 4:
            continue
        yield value
"""
_serial = itertools.count()


def define(source, name="rule"):
    """Run the text as a notebook would, so that its source can be found."""
    text, file = PRELUDE + source, f"<cell {next(_serial)}>"
    linecache.cache[file] = (len(text), None, text.splitlines(True), file)
    names = {}
    exec(compile(text, file, "exec"), names)
    return names[name]


def indent(lines):
    return [f"    {line}" for line in lines]


class Writer:
    """Writes any mix of statements. Options are smaller than the position, mostly."""

    def __init__(self, draw, count, linear=False):
        self.draw, self.linear = draw, linear
        self.piles = ["n"] if count is None else list("abc"[:count])
        self.is_heap = count is None
        self.fresh = (f"x{index}" for index in itertools.count())

    def pick(self, *choices):
        return self.draw(st.sampled_from(choices))

    def number(self, names, depth=2):
        if depth == 0 or self.pick(0, 1):
            return self.pick(*names, *names, "0", "1", "2", "3")
        forms = ["({} + {})", "({} - {})", "(2 * {})", "({} // 2)", "({} % 3)", "min({}, {})"]
        forms += ["max({}, {})", "abs({} - {})", "({} if {test} else {})", "clamp({})", "({} >> 1)"]
        if not self.linear:
            forms += ["({} * {})", "({} ^ {})", "({} & {})", "gcd({}, {})", "isqrt(abs({}))"]
            forms += ["digit_sum({})", "TABLE[{} % 60]", "({} or {})", "({} // {})", "(~{})"]
            forms += ["sorted(({}, {}, 2))[1]", "sum(v > 1 for v in range({} % 9))", "({test})"]
            forms += ["(({} << 40) * ({} << 30) % 7)", "bin({}).count('1')", "(2 ** clamp({}))"]
        form = self.pick(*forms)
        test = self.test(names, depth - 1) if "{test}" in form else ""
        return form.format(*(self.number(names, depth - 1) for _ in range(2)), test=test)

    def test(self, names, depth=1):
        if depth > 0 and not self.pick(0, 1, 2):
            form = self.pick("({} and {})", "({} or {})", "(not {})")
            return form.format(*(self.test(names, depth - 1) for _ in range(2)))
        forms = ["{} < {}", "{} <= {}", "{} == {}", "{} != {}", "{} % 2", "{} in (1, 4)"]
        forms += ["0 < {} <= {}", "({0}, 1) < ({1}, {0})"]
        if not self.linear:
            forms += ["{} in RISING", "any(v * v == {} for v in range(20))"]
        return self.pick(*forms).format(*(self.number(names, depth) for _ in range(2)))

    def option(self, names):
        def part(takes):
            left = [f"{pile} - {take}" for pile, take in zip(self.piles, takes, strict=True)]
            return left[0] if self.is_heap else f"({', '.join(left)},)"

        takes = [self.pick("0", names[-1], self.number(names, 1)) for _ in self.piles]
        fits = [f"0 <= {take} <= {pile}" for pile, take in zip(self.piles, takes, strict=True)]
        option = part(takes)
        if not self.pick(0, 1, 2, 3, 4):
            option = f"sg.Sum({option}, {part([f'({pile} + 1) // 2' for pile in self.piles])})"
        elif not self.is_heap and not self.pick(0, 1, 2, 3, 4):
            option = f"tuple(sorted({option}))"
        return [f"if {' and '.join(fits)} and {' + '.join(takes)} > 0:", f"    yield {option}"]

    def block(self, names, depth, in_loop=False):
        names, lines = list(names), []
        for _ in range(self.pick(1, 2, 2, 3)):
            kinds = ["option", "option", "assign", "jump"]
            kinds += ["for", "for", "if", "while"] * (depth > 0)
            lines += getattr(self, f"write_{self.pick(*kinds)}")(names, depth, in_loop)
        return lines

    def write_option(self, names, *_):
        return self.option(names)

    def write_assign(self, names, *_):
        own = [name for name in names if name[0] == "x"]
        if own and self.pick(0, 1):
            if len(own) > 1 and self.pick(0, 1):
                return [f"{own[0]}, {own[-1]} = {own[-1]}, {own[0]}"]
            return [f"{self.pick(*own)} {self.pick('+=', '-=', '=')} {self.number(names, 1)} % 5"]
        value = self.number(names)
        names.append(next(self.fresh))
        return [f"{names[-1]} = {value}"]

    def write_jump(self, names, _, in_loop):
        jump = self.pick("return", *["break", "continue"] * in_loop)
        return [f"if {self.test(names)}:", f"    {jump}"]

    def write_if(self, names, depth, in_loop):
        lines = [f"if {self.test(names)}:", *indent(self.block(names, depth - 1, in_loop))]
        if self.pick(0, 1):
            lines += ["else:", *indent(self.block(names, depth - 1, in_loop))]
        return lines

    def write_for(self, names, depth, in_loop):
        name, end = next(self.fresh), self.pick(*self.piles, f"min({self.number(names, 1)}, 20)")
        items = self.pick(
            *[f"range(1, {end} + 1)"] * 3,
            f"range({end}, 0, -2)",
            "(1, 3)",
            "range(1, 11)",
            f"upto({end}, 2)",
            *["RISING"] * (not self.linear),
        )
        lines = [f"for {name} in {items}:", *indent(self.block([*names, name], depth - 1, True))]
        return lines + (["else:", *indent(self.option(names))] if not self.pick(0, 1, 2, 3) else [])

    def write_while(self, names, depth, _):
        name = f"w{next(self.fresh)}"
        step = self.pick("+= 1", "+= 3", *["*= 2"] * (not self.linear))
        body = [f"{name} {step}", *self.block([*names, name], depth - 1, True)]
        return [f"{name} = 1", f"while {name} <= {self.pick(*self.piles)}:", *indent(body)]

    def rule(self, body):
        unpack = [] if self.is_heap else [f"{', '.join(self.piles)}, = piles"]
        heading = f"def rule({'n' if self.is_heap else 'piles'}):"
        return "\n".join([heading, *indent([*unpack, *body, "yield from ()"]), ""])


@st.composite
def any_rules(draw, linear=False, forms=(None, None, 2, 2, 3)):
    """(source, number of piles or None)"""
    count = draw(st.sampled_from(forms))
    writer = Writer(draw, count, linear)
    return writer.rule(writer.block(writer.piles, 2)), count


@st.composite
def nearly_line_rules(draw):
    """Rays and leaps in several spellings, now and then with a flaw."""
    count = draw(st.integers(1, 3))
    writer = Writer(draw, count)
    piles, pick = writer.piles, writer.pick
    steps = draw(st.lists(st.tuples(*[st.integers(0, 2)] * count).filter(any), max_size=3))
    is_symmetric = pick(0, 1)
    body = [f"{', '.join(piles)}, = sorted(piles)"] * pick(0, 0, 0, 1)
    wrap = pick("{}", "{}", "tuple(sorted({}))")
    for first in steps:
        spelling = pick("ray", "ray", "while", "leap", "few")
        low, flaw = pick(*"1111112"), pick(*[""] * 8, " and t != 3", " and a > 1")
        for step in sorted(set(itertools.permutations(first))) if is_symmetric else [first]:
            pairs = list(zip(piles, step, strict=True))
            option = wrap.format(f"({', '.join(f'{p} - {s} * t' for p, s in pairs)},)")
            fits = " and ".join(f"{p} >= {s} * t" for p, s in pairs) + flaw
            most = f"min([{', '.join(f'{p} // {s}' for p, s in pairs if s)}])"
            body += {
                "ray": [f"for t in range({low}, {most} + 1):", f"    yield {option}"],
                "while": [f"t = {low}", f"while {fits}:", f"    yield {option}", "    t += 1"],
                "leap": ["t = 1", f"if {fits}:", f"    yield {option}"],
                "few": [f"for t in range(1, min({most}, 3) + 1):", f"    yield {option}"],
            }[spelling]
    return writer.rule(body), count


_HEAP_MOVES = [
    "yield from range(n - n // {k}, n - {j})",
    "yield from range(n - 1, -1, -{k})",
    "yield from range(n // 2 * {f}, n, {k})",
    "for t in range(1 + {j}, n + 1, {k}):\n    yield n - t",
    "yield from range(max(0, n - TABLE[n]), n)",
    "for t in range({k}, min(n, n // 2 + {j}) + 1):\n    yield n - t",
    "for r in range(1, isqrt(n + {f}) + 1):\n    if r * r <= n:\n        yield n - r * r",
    "r = 1\nwhile r * r <= n - {f}:\n    yield n - r * r\n    r += {k}",
    "t = 1\nwhile t <= n:\n    yield n - t\n    t *= {k} + 1",
    "for t in RISING:\n    if t > n - {f}:\n        break\n    yield n - t",
    "for t in TABLE:\n    if t > n:\n        break\n    if t:\n        yield n - t",
    "for m in range(n):\n    if digit_sum(n - m * (1 + {f})) == {k}:\n        yield m",
    "if n >= {k} + {j}:\n    yield n - {k}",
    "if n == {k} + {f}:\n    yield 0",
    "for x in range({f}, n - {k} + 1):\n    yield sg.Sum(x, n - {k} - x)",
    "for x in range(1, (n - {j}) // 2 + 1 - {f}):\n    yield sg.Sum(x, n - {j} - x)",
    "m = n - {j}\nfor x in range(1, m):\n    if 2 * x != m - {f}:\n        yield sg.Sum(x, m - x)",
    "for t in (1, {k}):\n    for x in range(n - t + 1):\n        yield sg.Sum(n - t - x, x)",
    "for x in range(1, min(n, 25 + {j})):\n    yield sg.Sum(x, n - x)",
]


@st.composite
def nearly_special_heap_rules(draw):
    """Intervals, sets of amounts and octal codes; an `f` of 1 is usually a flaw."""
    writer, body = Writer(draw, None), []
    for move in draw(st.lists(st.sampled_from(_HEAP_MOVES), min_size=1, max_size=2)):
        numbers = {"k": writer.pick(1, 2, 3), "j": writer.pick(0, 1, 2), "f": writer.pick(0, 0, 1)}
        body += move.format(**numbers).split("\n")
    return writer.rule(body), None
