"""What stands around a compiled rule: where its position comes from, and where its options go."""

from abc import ABC, abstractmethod
from typing import Generic, Protocol, TypeVar

from sprague.rules.llvm.operators import Operators
from sprague.rules.llvm.values import Value

Compiled = TypeVar("Compiled")


class Rule(Protocol):
    def is_legal(self, position: Value) -> Value:
        """Write the rule's `where`. Raises Unreachable if it always fails."""

    def give_options(self, position: Value) -> None:
        """Write the rule, which hands its options to the frame. May raise Unreachable."""


class Frame(ABC, Generic[Compiled]):
    """One serves one pass over the rule."""

    def __init__(self, operators: Operators) -> None:
        self._operators, self._flow, self._code = operators, operators.flow, operators.code
        self._storage, self._findings = operators.storage, operators.flow.findings

    @abstractmethod
    def write(self, rule: Rule) -> None:
        """Write the whole function."""

    @abstractmethod
    def program(self) -> Compiled:
        """What has been written."""

    @abstractmethod
    def start_option(self) -> None: ...

    @abstractmethod
    def write_part(self, part: Value, size: Value) -> None:
        """The part is of the kind of the findings' position. `size` may be None."""

    @abstractmethod
    def end_option(self) -> None: ...
