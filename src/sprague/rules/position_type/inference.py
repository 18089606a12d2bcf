"""Infers the sketch of a rule's position by unification, whatever the order of the statements."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Mapping

from sprague.formulas.expressions import Unreadable
from sprague.rules.ir.statements import Assign, Callee, Emit, Loop, Program, Require, walk
from sprague.rules.ir.terms import Constant, Op, Term
from sprague.rules.position_type.sketch import Sketch, Trait, row_of, sketch_of

_OF_NUMBERS = (
    *("/", "//", "%", "**", "<<", ">>", "abs", "neg", "invert", "bit_count", "bit_length"),
    *("gcd", "isqrt", "sqrt", "floor", "ceil", "float"),
)
_SEQUENCES = Trait.COLLECTION | Trait.TEXT
_MOST_ENTRIES, _MOST_HELPERS, _ROUNDS = 8, 20, 3


def position_sketch(program: Program) -> Sketch:
    """The rule's options have the type of its position."""
    inference = _Inference()
    position = inference.sketch(program.parameters[0])
    for option in inference.emitted(program):
        position.merge(option)
    inference.settle()
    return position


class _Inference:
    def __init__(self) -> None:
        self._sketches: dict[Term, Sketch] = {}
        self._definitions: dict[Term, Term] = {}
        self._helpers: dict[Callee, Sketch] = {}
        # What some operations say depends on the types of their operands, which are known later.
        self._deferred: list[Callable[[], object]] = []

    def settle(self) -> None:
        for constraint in self._deferred * _ROUNDS:
            constraint()

    def emitted(self, program: Program) -> list[Sketch]:
        found = []
        for statement in walk(program.body):
            match statement:
                case Assign(variable, value):
                    self._definitions[variable] = value
                    self.sketch(variable).merge(self.sketch(value))
                case Loop(item, source):
                    self.sketch(item).merge(self.sketch(source).any_member())
                case Emit(value):
                    found.append(self.sketch(value))
                case Require(condition):
                    self._require(condition)
        return found

    def _require(self, condition: Term) -> None:
        """Unpacking requires a length."""
        match self._definitions.get(condition):
            case Op("==", (size, Constant(int() as length))):
                measured = self._definitions.get(size)
                if measured is not None and measured.name == "len":
                    self.sketch(measured.args[0]).root.length = length

    def sketch(self, term: Term) -> Sketch:
        if isinstance(term, Constant):
            return sketch_of(term.value)
        if isinstance(term, Op):
            return self._result(term, list(map(self.sketch, term.args)))
        return self._sketches.setdefault(term, Sketch())

    def _result(self, term: Op, args: list[Sketch]) -> Sketch:
        result = Sketch()
        name = term.data if term.name in ("in_place", "method") else term.name
        match name, args:
            case "row", _:
                return row_of(args)
            case "item" | "get", [items, index, *_]:
                return self._item(term, items, index)
            case "call", _:
                return self._call(term)
            case "+" | "*" | "slice", [first, *rest]:
                for bound in rest if name == "slice" else ():
                    bound.mark(Trait.NUMBER)
                operands = [first.mark(Trait.COLLECTION)] if name == "slice" else args
                self._deferred.append(functools.partial(_join, result, operands, name == "*"))
            case "tuple" | "list" | "pool" | "sorted" | "sorted_by" | "reversed", [items, *_]:
                self._deferred.append(functools.partial(_convert, result, items))
                result.mark(Trait.COLLECTION)
            case "frozenset" | "set", _:
                result.mark(Trait.SET).any_member().merge(*(own.any_member() for own in args))
            case "combinations" | "permutations" | "combinations_with_replacement", [items, *_]:
                result.any_member().any_member().merge(items.any_member())
            case "game_sum", [parts]:
                return parts.any_member()
            case "least" | "greatest" | "pop", [items, *_]:
                return items.any_member().mark(Trait.ORDERED if name != "pop" else Trait(0))
            case (
                "append" | "insert" | "remove" | "add" | "discard" | "store" | "count" | "index",
                [items, *_, member],
            ):
                items.any_member().merge(member)
                result.mark(Trait.NUMBER)
            case "in", [member, items]:
                self._deferred.append(functools.partial(_contain, items, member))
                result.mark(Trait.FLAG)
            case "len", [items]:
                items.mark(Trait.COLLECTION)
                result.mark(Trait.NUMBER)
            case "range" | "count_from", _:
                _numbers(result.any_member(), args)
            case _:
                return _of_scalars(name, result, args, is_method=term.name == "method")
        return result

    def _item(self, term: Op, items: Sketch, index: Sketch) -> Sketch:
        match term.args:
            case [Constant(Mapping() as table), *_]:
                index.merge(items.any_member())
                entries = itertools.islice(table.values(), _MOST_ENTRIES)
                return Sketch().merge(*map(sketch_of, entries))
            case [_, Constant(int() as at)] if at >= 0:
                return items.field(at)
        if isinstance(term.args[0], Constant):
            index.mark(Trait.NUMBER)
        return items.any_member()

    def _call(self, term: Op) -> Sketch:
        """All calls of a helper are taken to have the same types."""
        callee: Callee = term.data
        if callee not in self._helpers:
            result = self._helpers[callee] = Sketch()
            with contextlib.suppress(Unreadable):
                if callee.program and len(self._helpers) <= _MOST_HELPERS:
                    program = callee.program(term.args)
                    for parameter, argument in zip(program.parameters, term.args, strict=False):
                        self.sketch(parameter).merge(self.sketch(argument))
                    returned = result.any_member() if callee.is_generator else result
                    returned.merge(*self.emitted(program))
        return self._helpers[callee]


def _of_scalars(name: str, result: Sketch, args: list[Sketch], *, is_method: bool) -> Sketch:
    match name:
        case "==" | "!=" | "<" | "<=":
            Sketch(Trait.ORDERED if "<" in name else Trait(0)).merge(*args)
            return result.mark(Trait.FLAG)
        case "bool" | "not" | "is" | "isinstance":
            return result.mark(Trait.FLAG)
        case "-" | "&" | "|" | "^":
            return result.mark(Trait.NUMBER_OR_SET).merge(*args)
        case "min" | "max":
            return result.mark(Trait.ORDERED).merge(*args)
        case "copy":
            return args[0]
        case "int" | "ord":
            return result.mark(Trait.NUMBER)
        case "str" | "chr":
            return result.mark(Trait.TEXT)
        case "join":
            result.any_member().merge(args[1].any_member())
            return result.mark(Trait.TEXT)
    if name in _OF_NUMBERS:
        return _numbers(result, args)
    if is_method and hasattr(frozenset, name):
        result.mark(Trait.SET).any_member().merge(*(own.any_member() for own in args))
        return result.merge(args[0])
    if is_method and hasattr(str, name):
        texts = (own for own in args if not own.has(Trait.NUMBER))
        text = Sketch(Trait.TEXT).merge(*texts)
        return text if name == "replace" or name.endswith("strip") else result
    return result


def _numbers(result: Sketch, args: list[Sketch]) -> Sketch:
    for sketch in (result, *args):
        sketch.mark(Trait.NUMBER)
    return result


def _join(result: Sketch, operands: list[Sketch], repeats: bool) -> None:
    """A sum or a product of numbers, or a sequence made of the members of others."""
    if not any(own.has(_SEQUENCES) for own in (result, *operands)):
        if any(own.has(Trait.NUMBER) or own.root.values for own in (result, *operands)):
            _numbers(result, operands)
        return
    joined = [result, *(own for own in operands if not repeats or own.has(_SEQUENCES))]
    if any(own.has(Trait.TEXT) for own in joined):
        Sketch().merge(*joined)
    else:
        Sketch().merge(*(own.any_member() for own in joined))


def _convert(result: Sketch, items: Sketch) -> None:
    """A tuple keeps the fields of a tuple, but only the members of a set or a string."""
    if items.has(Trait.SET | Trait.NUMBER_OR_SET | Trait.TEXT):
        result.any_member().merge(items.any_member())
    else:
        result.merge(items)


def _contain(items: Sketch, member: Sketch) -> None:
    (items if items.has(Trait.TEXT) else items.any_member()).merge(member)
