"""Compiled expressions against Python's own, on generated arguments."""

import bisect
import contextlib
import functools
import itertools
import math
import operator

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import sprague as sg
from sprague.core.game import ruleset_of
from sprague.engines.compiled.kernel import Kernel, Stopped
from sprague.rules.llvm.program import Compiler
from sprague.rules.llvm.transfer import Transfer

SPARSE = {3: 1, 10**9: 2, -5: 3, 77_777: 4, 0: 5, 8: 6}
NAMES = {"a": 1, "ab": 2, "": 3, "ba": 4, "c": 5, "bb": 6}
PAIRS = {(0, 1), (1, 0), (2, 2), (-1, 3), (0, 0)}

small = st.integers(-6, 9)
huge = st.integers(-(2**63) + 1, 2**63 - 1) | st.integers(-70, 70)
rows = st.lists(small, max_size=6).map(tuple)
texts = st.text("abc", max_size=7)


def of_integers(a, b, pick):
    if pick == 0:
        return a + b, a - b, -a, ~a, abs(a)
    if pick == 1:
        return (a * b,)
    if pick == 2:
        return a // b, a % b, a // 8, a % 8, *divmod(a, -3)
    if pick == 3:
        return a & b, a | b, a ^ b, a.bit_length(), a.bit_count(), math.gcd(a, b)
    if pick == 4:
        return (a << b % 80, a >> b % 80)
    if pick == 5:
        return (a ** (b % 70),)
    if pick == 6:
        return int(a / b), math.floor(a / b), math.ceil(a / b), a / b < 2, int(a * 0.3)
    if pick == 7:
        return (math.isqrt(a),)
    if pick == 8:
        return int(math.sqrt(a)), int(a**0.5)
    if pick == 9:
        return len(str(a)), int(str(a)[-2:][-1]), len(bin(b)), int(bin(abs(a))[2:], 2)
    return a in range(b, 50, 3), len(range(a % 99, b % 99, -4)), SPARSE.get(a, -1), (a, b) in PAIRS


def of_rows(row, i, pick):
    items = list(row)
    if pick == 0:
        return row[i:] + row[:i] + row[i:-1] + row[::-1] + row[i::-2] + row[1:i:2] + row * (i % 3)
    if pick == 1:
        return (
            row[i],
            row.index(i % 3),
            row.count(i),
            min(-x for x in reversed(row)),
            max(row, key=lambda x: x % 3),
        )
    if pick == 2:
        return (*sorted(row, key=abs, reverse=i > 0), *sorted(row), max(row, default=i))
    if pick == 3:
        items.insert(i, 7)
        items.append(items.pop(i // 2))
        items.remove(7)
        items.reverse()
    if pick == 4:
        alias = items
        alias += [i]
        items[i : i + 2] = row[:1]
        del items[0]
    if pick == 5:
        items = [
            sum(x * place for place, x in enumerate(own, 1))
            for own in itertools.chain(
                itertools.combinations(row, i), itertools.permutations(row[:3], 2)
            )
        ]
    if pick == 6:
        items = [a * 9 + b for a, b in zip(row, row[:0:-1], strict=False)]
        items += [a - b for a, b in itertools.product(row[:2], repeat=2)]
        items += [sum(own) for own in itertools.product(*[range(x % 3) for x in row[:3]])]
    if pick == 7:
        items = [*itertools.accumulate(row), *map(operator.sub, row, row[1:]), *filter(None, row)]
        items += [functools.reduce(operator.xor, row), math.prod(row), next(iter(row[3:]), -1)]
    if pick == 8:
        items.sort()
        items = [
            bisect.bisect_left(items, i),
            bisect.bisect(items, i),
            row < (i, 1),
            row >= row[1:],
        ]
    if pick == 9:
        counts = {}
        for x in row:
            counts[x] = counts.get(x, 0) + 1
        items = [key * count for key, count in counts.items()] + [
            counts.setdefault(i, 4),
            len(counts),
        ]
    return tuple(items)


def of_texts(text, piece, pick):
    if pick == 0:
        return text[1:] + piece * 2 + text[::-1] + text[-1], (text < piece, piece in text)
    if pick == 1:
        found = text.find(piece), text.rfind(piece), text.find(piece, -3), text.count(piece)
        return text.strip(piece), (*found, text.startswith(piece, 1), text.endswith(piece))
    if pick == 2:
        return "c".join(text.split(piece)) + text.replace(piece, "b", 2), (text.index(piece),)
    return piece.join(sorted(text))[:12], (NAMES.get(piece, 0), ord(max(text)), text == piece)


def of_sets(row, other, pick):
    a, b = frozenset(row), set(other)
    if pick == 0:
        return (*sorted(a | b), -9, *sorted(a & b), -9, *sorted(a - b), -9, *sorted(a ^ b))
    if pick == 1:
        return a <= b, a < b, a >= b, a == b, a.isdisjoint(other), len(a), 3 in a, sum(a), min(b)
    same = b
    same |= {1}
    b.discard(len(a))
    b.remove(row[0])
    b.update(row[1:3])
    return tuple(sorted(same))


def applying(position, function):
    arguments, _ = position
    yield arguments, function(*arguments)


@functools.cache
def compiled_for(function, sample, is_wide):
    game = sg.game(applying, function=function)
    compiler = Compiler(ruleset_of(game).source(), None)
    for failure in (2, 3) * is_wide:
        compiler.widen(failure)
    for arguments in sample:
        program = compiler.program_for((arguments, None), Transfer)
    return Kernel(ruleset_of(game), program, misere=False)


def agrees(function, sample, arguments, *, is_wide=False, may_give_up=False):
    """Where Python raises, the compiled rule must fail."""
    expected = found = None
    with contextlib.suppress(ArithmeticError, LookupError, ValueError, TypeError):
        expected = [[(arguments, function(*arguments))]]
    with contextlib.suppress(Stopped):
        found = compiled_for(function, sample, is_wide).options((arguments, None))
    return found == expected or (found is None and may_give_up)


@settings(max_examples=600)
@given(huge, huge, st.integers(0, 10))
@example((2**31 + 1) ** 2 - 1, 1, 7)
@example(2**53 + 1, 1, 6)
def test_integers(a, b, pick):
    may_overflow = max(abs(a), abs(b)) > 70 or pick in (4, 5)
    assert agrees(of_integers, ((0, 0, 0),), (a, b, pick), may_give_up=may_overflow and pick != 7)


@settings(max_examples=400)
@given(rows, small, st.integers(0, 9))
def test_tuples_and_lists(row, i, pick):
    assert agrees(of_rows, (((0,) * 9, 0, 0),), (row, i, pick))


@pytest.mark.parametrize("is_wide", [False, True])
@settings(max_examples=200)
@given(texts, st.text("abc", max_size=2), st.integers(0, 3))
def test_strings(is_wide, text, piece, pick):
    sample = (("abc", "", 0),)
    leaves_to_python = pick == 2 and not piece
    assert agrees(
        of_texts, sample, (text, piece, pick), is_wide=is_wide, may_give_up=leaves_to_python
    )


@pytest.mark.parametrize("is_wide", [False, True])
@settings(max_examples=150)
@given(rows, rows, st.integers(0, 2))
def test_sets(is_wide, row, other, pick):
    arguments = (
        (row, other, pick) if is_wide else (tuple(map(abs, row)), tuple(map(abs, other)), pick)
    )
    assert agrees(of_sets, (((0,) * 9, (0,) * 9, 0),), arguments, is_wide=is_wide)
