"""A user's rule as one function in LLVM's assembly language, inside a frame of frames.py.

The function fails wherever machine words could part from Python's values. Kinds are found by
compiling again and again, until a pass finds nothing new.
"""

import contextlib
from collections.abc import Callable
from typing import Any, NamedTuple

from sprague.core.limits import Pulse
from sprague.core.positions import Position
from sprague.formulas.expressions import Unreadable
from sprague.rules.described import RuleSource
from sprague.rules.fields.tagging import without_records
from sprague.rules.front.translation import Translator
from sprague.rules.ir import statements
from sprague.rules.ir.terms import Constant, Variable
from sprague.rules.llvm.assembly import Assembly, Failure
from sprague.rules.llvm.findings import Findings, Restart
from sprague.rules.llvm.flow import Flow
from sprague.rules.llvm.frames import Compiled, Frame
from sprague.rules.llvm.kinds import Kinds
from sprague.rules.llvm.lowering import Callees, Lowering
from sprague.rules.llvm.operators import Operators
from sprague.rules.llvm.prelude.options import is_legal, write_option
from sprague.rules.llvm.set_order import OUTPUT
from sprague.rules.llvm.storage import Storage
from sprague.rules.llvm.values import Kind, Value

_MOST_PASSES = 40
_DEEPEST_POSITION = 5


class _Functions(NamedTuple):
    """The rule, what is done with each of its options, and its `where`."""

    rule: statements.Program
    option_writer: statements.Program
    legality: statements.Program


class Compiler:
    """Each of its programs also takes the positions that the earlier ones took."""

    def __init__(self, source: RuleSource, canonical: Callable[..., Any] | None) -> None:
        arguments = [Variable(), Constant(source.where), Constant(canonical)]
        self._functions = _Functions(
            without_records(source.program()),
            Translator().function(write_option, (), arguments),
            Translator().function(is_legal, (), arguments[:2]),
        )
        self._findings = Findings()
        self._callees: Callees = {}

    def widen(self, failure: int) -> bool:
        """Whether the next program will get past what made the latest one fail."""
        try:
            if failure == Failure.LONG_TEXT:
                self._findings.require_long_texts()
            if failure == Failure.LARGE_MEMBER:
                self._findings.require_large_sets()
        except Restart:
            return True
        return False

    def program_for(
        self, position: Position, make_frame: Callable[[Operators], Frame[Compiled]]
    ) -> Compiled:
        """Raises Unreadable."""
        pulse = Pulse("compiling the rule")
        for _ in range(_MOST_PASSES):
            pulse()
            with contextlib.suppress(Restart):
                if program := self._pass(position, make_frame):
                    return program
        raise Unreadable("the kinds of its values do not settle")

    def _pass(
        self, position: Position, make_frame: Callable[[Operators], Frame[Compiled]]
    ) -> Compiled | None:
        """None if it has changed the findings."""
        findings = self._findings
        kinds = Kinds(findings)
        findings.position = kinds.join(findings.position, kinds.of(position))
        _require_position(findings.position)
        # This finds a string that is too long for a word, and an integer that is too large.
        Storage(Assembly(), kinds).word(position, findings.position)
        findings.have_changed = False
        storage = Storage(Assembly(), kinds)
        lowering = Lowering(Flow(storage), self._callees)
        frame = make_frame(lowering.operators)
        try:
            frame.write(_FramedRule(self._functions, lowering, frame))
            lowering.flow.order.finish()
        except Unreadable as error:
            if not findings.have_changed:
                raise Unreadable(error.reason, error.place or lowering.place) from None
        except RecursionError:
            raise Unreadable("a function calls itself", lowering.place) from None
        return None if findings.have_changed else frame.program()


class _FramedRule:
    def __init__(self, functions: _Functions, lowering: Lowering, frame: Frame[Any]) -> None:
        self._functions, self._lowering, self._frame = functions, lowering, frame
        self._findings = lowering.flow.findings
        self._kind = self._findings.position
        lowering.primitives.functions |= {
            "start_option": self._start_option,
            "write_part": self._write_part,
            "end_option": frame.end_option,
        }

    def is_legal(self, position: Value) -> Value:
        return self._lowering.result_of(self._functions.legality, [position, None])

    def give_options(self, position: Value) -> None:
        def take(option: Value) -> None:
            self._lowering.result_of(self._functions.option_writer, [option, None, None])

        self._lowering.run(self._functions.rule, [position], take)

    def _start_option(self) -> None:
        self._lowering.flow.order.note_change(OUTPUT, "append")
        self._frame.start_option()

    def _write_part(self, part: Value, size: Value) -> None:
        kinds, findings = self._lowering.operators.kinds, self._findings
        findings.position = kinds.join(findings.position, kinds.of(part))
        _require_position(findings.position)
        if findings.position == self._kind:
            self._frame.write_part(part, size)
        else:
            findings.have_changed = True


def _require_position(kind: Kind, depth: int = 0) -> None:
    if kind.name in ("list", "set", "float", "range", "sum"):
        raise Unreadable(f"a position is or holds a {kind.name}")
    if depth > _DEEPEST_POSITION:
        raise Unreadable("positions are nested too deeply")
    for item in kind.items:
        _require_position(item, depth + 1)
