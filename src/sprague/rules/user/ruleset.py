"""A ruleset made from a user's Python function."""

import contextlib
import functools
import math
import numbers
import operator
import traceback
import types
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from sprague.core import allowances
from sprague.core.budgets import at_most, budgeted
from sprague.core.ceiling import Ceiling
from sprague.core.errors import InputError, Limit, LimitError, RuleError, SpragueError
from sprague.core.limits import MOST_OPTIONS_AT_ONCE, Pulse
from sprague.core.nesting import is_deep
from sprague.core.positions import (
    OTHER,
    Arity,
    Kind,
    Piles,
    Position,
    Sum,
    as_piles,
    flags_as_numbers,
    kind_of,
    parts_of,
    require_shallow,
    short_text,
)
from sprague.core.repeats import reduced
from sprague.rules.described import Described, RuleSource
from sprague.rules.front.bytecode import spreads_arguments
from sprague.rules.user.references import SEQUENCES
from sprague.rules.user.slips import (
    changing_advice,
    iterator_advice,
    iterator_in,
    place_of_making,
    place_of_yield,
)

if TYPE_CHECKING:
    from sprague.rules.piles.description import Description
    from sprague.rules.piles.reading import Reading
    from sprague.rules.user.probing import Probe
    from sprague.rules.user.steadiness import Steadiness
    from sprague.rules.user.tracing import Trace

Rule: TypeAlias = Callable[..., Iterable[Position]]
Where: TypeAlias = Callable[[Position], object]
Canonical: TypeAlias = Callable[[Position], Position]

_MOST_PILES_READ = 32
_LONG_LIST = 200
_LARGEST_SIZE = 10**8
# At so many positions each option is searched for iterators. Later only those that are opened are.
_POSITIONS_EXAMINED = 16
_FEW_PILES, _SMALL_PILE = 8, 100
_BYTES_FOR_AN_OPTION = 100 * 10**6
_LARGE_NUMBER, _MANY_MEMBERS = 1000, 12


class PythonRule(Described):
    is_users_code = True

    def __init__(
        self,
        rule: Rule,
        where: Where | None,
        params: Mapping[str, Any],
        canonical: Canonical | None = None,
    ) -> None:
        self.rule = rule
        self.hook = canonical
        self.has_canonical_forms = canonical is not None
        self.where = where
        self.params = dict(params)
        self.name = getattr(rule, "__name__", type(rule).__name__)
        self._lazy_twins: dict[Arity, Rule | None] = {}
        self._descriptions: dict[Arity, Description] = {}
        self._greedy_at: tuple[Position, bool] | None = None
        self._examinations_left = _POSITIONS_EXAMINED
        # The kinds of position at which anything may have been learned of the rule.
        self._kinds_used: set[Kind] = set()

    @functools.cached_property
    def _steadiness(self) -> "Steadiness":
        from sprague.rules.user.steadiness import Steadiness

        derivation = getattr(self.rule, "derivation", None)
        functions = (derivation.original if derivation else self.rule, self.where, self.hook)
        return Steadiness(self.name, self.rule_options, functions, self.params)

    @functools.cached_property
    def _probe(self) -> "Probe":
        from sprague.rules.user.probing import Probe

        return Probe(self.name, self.rule, self._probed_options, self._steadiness.references.usages)

    @property
    def has_illegal_piles(self) -> bool:
        return self.where is not None

    def parameters(self) -> dict[str, object]:
        import inspect

        try:
            declared = list(inspect.signature(self.rule).parameters.values())[1:]
        except (TypeError, ValueError):  # A built-in such as range has no signature.
            declared = []
        defaults = {each.name: each.default for each in declared if each.default is not each.empty}
        return defaults | self.params

    def letters(self) -> str:
        references = self._steadiness.references
        named = [constant for usage in references.usages for constant in usage.constants]
        named += [reference.value for reference in references.read]
        return "".join(sorted({value for value in named if type(value) is str and len(value) == 1}))

    def likely_positions(self) -> Iterator[Position]:
        from sprague.formulas.expressions import Unreadable
        from sprague.rules.position_type.drawing import drawn_positions
        from sprague.rules.position_type.inference import position_sketch

        with contextlib.suppress(Unreadable):
            program = RuleSource(self.rule, self.params).program()
            yield from drawn_positions(position_sketch(program))
        yield from super().likely_positions()

    def constants(self) -> list[int]:
        """All the integers on which the rule may depend. A long container gives only three."""
        return list(self._constants)

    @functools.cached_property
    def _constants(self) -> list[int]:
        from sprague.rules.user.constants import constants_of

        return constants_of(self._steadiness.baseline)

    def largest_size(self) -> int:
        """The greatest length or integer that the rule names, but for what looks like a modulus."""
        references = self._steadiness.references
        values = [reference.value for reference in references.read]
        values += [constant for usage in references.usages for constant in usage.constants]
        sizes = (len(value) if isinstance(value, str | list | tuple) else value for value in values)
        return max((n for n in sizes if type(n) is int and n <= _LARGEST_SIZE), default=0)

    def describe(self, arity: Arity) -> "Description":
        from sprague.rules.piles.reader import read_rule

        self.check_unchanged()
        if arity not in self._descriptions:
            self._descriptions[arity] = read_rule(self.rule, self.params, self.where, arity)
        return self._descriptions[arity]

    def source(self) -> RuleSource:
        self.check_unchanged()
        self._kinds_used.add(OTHER)
        return RuleSource(self.rule, self.params, self.where)

    def reading(self, arity: Arity) -> "Reading":
        self.check_unchanged()
        return super().reading(arity)

    def check_unchanged(self) -> None:
        self._steadiness.check(self._is_read_alike)

    def _is_read_alike(self) -> bool:
        """Whether the rule reads as before, at every kind of position at which it was used."""
        from sprague.formulas.expressions import Unreadable
        from sprague.rules.piles.description import fingerprint
        from sprague.rules.piles.reader import read_rule

        is_described = self._descriptions and self._kinds_used <= self._descriptions.keys()
        if not is_described or self.hook is not None:
            return False
        try:
            for arity, old in list(self._descriptions.items()):
                new = read_rule(self.rule, self.params, self.where, arity)
                if fingerprint(new) != fingerprint(old):
                    return False
        except Unreadable:
            return False
        # These were made from the old values, and speak of other kinds of position too.
        for name in ("_probe", "_constants", "_long_lists", "_indexed", "_with_repeats"):
            vars(self).pop(name, None)
        return True

    @property
    def may_be_interrupted(self) -> bool:
        return not self._steadiness.keeps_state

    @property
    def has_own_state(self) -> bool:
        """Whether the rule is known to write something that it reads, such as a memo."""
        return bool(self._steadiness.baseline.own)

    def trace(self, steps: int) -> "Trace":
        """A new record of which branches of the rule have occurred."""
        from sprague.rules.user.tracing import Trace

        return Trace(self._steadiness.references, self.parameters().keys(), steps)

    def running(self, most_bytes: int | None = None) -> contextlib.AbstractContextManager[None]:
        """A library that the rule loads or calls may not bear a refusal of memory."""
        references = self._steadiness.references
        if references.imports_libraries:
            return contextlib.nullcontext()
        return Ceiling(None if references.uses_libraries else most_bytes)

    def builds_more_than(self, part: Position, most: int) -> bool:
        piles = as_piles(part) if type(part) is not tuple or len(part) <= _MOST_PILES_READ else None
        # Reading many piles takes long, and small ones give no list that could not be stopped.
        if not piles or min(piles) < 0 or (len(piles) > _FEW_PILES and max(piles) < _SMALL_PILE):
            return self._needs_more_than(part, most)
        if math.prod(pile + 1 for pile in piles) <= most:
            return False
        from sprague.rules.piles.code_writer import RULE_FAILURES

        arity = None if type(part) is int else len(piles)
        twin = self._lazy_twin(arity)
        if arity not in self._descriptions:
            return self._needs_more_than(part, most)
        pulse = Pulse("counting the options")
        # A rule that sifts a huge box for few options is as bad as one that has too many.
        with at_most(allowances.PROBE + most * allowances.TRIED_OPTION):
            # A fault is left for the rule itself to raise, with the user's line.
            with contextlib.suppress(*RULE_FAILURES):
                for count, _ in enumerate(twin(*piles) if twin else ()):
                    if count == most:
                        return True
                    if not count & 4095:
                        pulse()
            return False
        return True

    def _needs_more_than(self, part: Position, most: int) -> bool:
        """For a rule that is not read: whether its first option takes the memory of so many."""
        if most > MOST_OPTIONS_AT_ONCE or not self.may_be_interrupted or not _is_large(part):
            return False
        if self._greedy_at is not None and self._greedy_at[0] is part:
            return self._greedy_at[1]
        is_greedy = False
        try:
            with budgeted(allowances.PROBE), self.running(_BYTES_FOR_AN_OPTION):
                next(iter(self.options(part)), None)
        except LimitError as error:
            if error.limit is Limit.TIME:
                raise
            is_greedy = True
        except RuleError:
            pass  # The search will meet it again.
        self._greedy_at = part, is_greedy
        return is_greedy

    def _lazy_twin(self, arity: Arity) -> Rule | None:
        """The same options one at a time, if the rule collects them and can be read."""
        if arity not in self._lazy_twins:
            from sprague.formulas.expressions import Unreadable
            from sprague.rules.piles.code_writer import options_function

            twin = None
            with contextlib.suppress(Unreadable):
                if (description := self.describe(arity)).collects:
                    twin = options_function(description)
            self._lazy_twins[arity] = twin
        return self._lazy_twins[arity]

    @property
    def takes_heaps(self) -> bool:
        return self._probe.takes_heaps

    def takes(self, arity: Arity) -> bool:
        self.check_unchanged()
        return self._probe.takes(arity)

    def read(self, part: Position) -> Position:
        part = with_plain_integers(part)
        if not is_deep(part) and not _is_hashable(part):
            raise InputError(f"{short_text(part)} is not a position: {_hashing_advice(part)}")
        if type(part) is not int and (iterator := iterator_in(part)) is not None:
            raise InputError(f"that is not a position: {iterator_advice(part, iterator)}")
        if not self.is_legal(part):
            raise InputError(f"{short_text(part)} is not a legal position of {self.name}")
        return part

    def is_legal(self, part: Position) -> bool:
        try:
            return self.where is None or bool(self.where(part))
        except (LimitError, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            raise self._failure(f"the `where` of {self.name}", part, error) from error

    def canonical(self, part: Position) -> Position:
        try:
            form = part if self.hook is None else self.hook(part)
        except (LimitError, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            raise self._failure(f"the `canonical` of {self.name}", part, error) from error
        if (form is None and part is not None) or not _is_hashable(form):
            advice = "it must return a position" if form is None else _hashing_advice(form)
            raise RuleError(
                f"the `canonical` of {self.name} gave {short_text(form)} at position "
                f"{short_text(part)}: {advice}",
                part,
            )
        return form

    def options(self, part: Position) -> Iterator[Position]:
        if OTHER not in self._kinds_used:
            self._kinds_used.add(kind_of(part))
        return self._steadiness.options(part)

    @functools.cached_property
    def _uses_numpy(self) -> bool:
        return self._steadiness.references.uses_numpy

    def compact_options(self, part: Position) -> Iterator[Position]:
        if twin := self._with_repeats:
            self._kinds_used.add(OTHER)
        return self.rule_options(part, twin) if twin else self.options(part)

    @property
    def value_options(self) -> Callable[[Position], Iterator[Position]]:
        if self._with_repeats is None:
            return self.options
        return lambda part: map(reduced, self.compact_options(part))

    @functools.cached_property
    def _with_repeats(self) -> Rule | None:
        rule, references = self.rule, self._steadiness.references
        if self.where or type(rule) is not types.FunctionType or not spreads_arguments(rule):
            return None
        # The twin is not run twice, as a rule with state of its own must be.
        if references.has_hidden_state or self._steadiness.keeps_state:
            return None
        from sprague.rules.user.repeated_parts import with_repeats

        return with_repeats(rule)

    @property
    def longest_indexed_list(self) -> int:
        """The length of the longest list that an index may save the rule from scanning."""
        return 0 if self._indexed is self.rule else max(map(len, self._long_lists))

    @functools.cached_property
    def _long_lists(self) -> list[Any]:
        values = (reference.value for reference in self._steadiness.references.found)
        return [own for own in values if isinstance(own, SEQUENCES) and len(own) >= _LONG_LIST]

    @functools.cached_property
    def _indexed(self) -> Rule:
        """The rule, or a twin with the same options that scans no long list."""
        lists = self._long_lists
        if not lists or type(self.rule) is not types.FunctionType or self._steadiness.keeps_state:
            return self.rule
        from sprague.rules.user.indexed_scans import with_indexes

        return with_indexes(self.rule, lists) or self.rule

    def rule_options(self, part: Position, twin: Rule | None = None) -> Iterator[Position]:
        """The one place where the user's function, or its twin, is run."""
        rule, options, option = twin or self._indexed, None, None
        if type(part) is not int:
            self._refuse_iterator(part, None, None)
        is_examined = self._examinations_left > 0
        self._examinations_left -= is_examined
        try:
            options = rule(part, **self.params)
            if not isinstance(options, Iterable):
                raise RuleError(
                    f"the rule {self.name} returned {short_text(options)} at position "
                    f"{short_text(part)}; it must yield its options, or return a list of them",
                    part,
                )
            for option in map(with_plain_integers, options) if self._uses_numpy else options:
                if type(option) is not int:
                    # The search measures positions as they grow, but not one made from nothing.
                    if type(option) is not type(part) and type(option) is not Sum:
                        require_shallow(option)
                    hash(option)
                    if is_examined:
                        self._refuse_iterator(option, part, options)
                if self.where is None or all(map(self.is_legal, parts_of(option))):
                    yield option
        except (SpragueError, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            if not _is_hashable(option):
                raise RuleError(
                    f"the rule {self.name} gave the option {short_text(option)} at position "
                    f"{short_text(part)}: {_hashing_advice(option)}{place_of_yield(options)}",
                    part,
                ) from None
            raise self._failure(f"the rule {self.name}", part, error) from error

    def _refuse_iterator(self, option: Position, part: Position, options: object) -> None:
        """`part` is the position whose `options` it is among, if that is known."""
        if (iterator := iterator_in(option)) is not None:
            functions = self._steadiness.references.functions
            place = place_of_yield(options) or place_of_making(iterator, functions)
            at = "" if options is None else f" at position {short_text(part)}"
            raise RuleError(
                f"the rule {self.name} gave an option{at} that is no position: "
                f"{iterator_advice(option, iterator)}{place}",
                part,
            )

    def piles_of(self, part: Position) -> Piles | None:
        """A flag counts as a pile where the rule has been read, and so treats it as a number."""
        if type(part) is tuple and len(part) in self._descriptions:
            part = flags_as_numbers(part)
        return as_piles(part)

    def cell(self, index: Piles) -> Position | None:
        position = super().cell(index)
        return position if self.is_legal(position) else None

    def from_numbers(self, numbers: Piles) -> Position:
        return self._probe.from_numbers(numbers)

    def _probed_options(self, position: Position) -> Iterator[Position]:
        """For a list too long to build it gives the position itself, as a sign of moves."""
        self.is_legal(position)
        if self.builds_more_than(position, MOST_OPTIONS_AT_ONCE):
            return iter([position])
        return self._steadiness.options(position)

    def _failure(self, what: str, part: Position, error: BaseException) -> RuleError:
        cause = blame(error) + changing_advice(error)
        return RuleError(f"{what} failed at position {short_text(part)}: {cause}", part)


def blame(error: BaseException) -> str:
    """The error, with the innermost line of the user's own code that led to it."""
    import sysconfig

    foreign = (
        __file__.rpartition("rules")[0],
        sysconfig.get_path("stdlib"),
        sysconfig.get_path("purelib"),
        "<frozen",
    )
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(foreign)] or frames[1:]
    summary = f"{type(error).__name__}: {error}".removesuffix(": ")
    if not own:
        return summary
    source = f": {own[-1].line}" if own[-1].line else ""
    return f"{summary}\n  {own[-1].filename}, line {own[-1].lineno}{source}"


def with_plain_integers(part: Position) -> Position:
    """NumPy's integers, as in a row of `losing`, would overflow inside a rule."""
    if type(part) is int:
        return part
    if type(part) is Sum:
        return Sum(*map(with_plain_integers, part.parts))
    if type(part) is tuple:
        return tuple(item if type(item) is tuple else with_plain_integers(item) for item in part)
    if isinstance(part, numbers.Integral) and not isinstance(part, int):
        return operator.index(part)
    return part


def _is_large(part: Position, depth: int = 3) -> bool:
    if isinstance(part, int):
        return abs(part) > _LARGE_NUMBER
    if not isinstance(part, tuple | frozenset):
        return False
    return len(part) > _MANY_MEMBERS or not depth or any(_is_large(p, depth - 1) for p in part)


def _is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def _hashing_advice(value: object) -> str:
    if isinstance(value, list):
        return "use a tuple for several piles, or sg.Sum for independent parts"
    return "a position must be hashable, so use tuples and frozensets, not lists and sets"
