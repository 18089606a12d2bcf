"""What is done with each option that the rule gives."""

from typing import Any

from sprague.rules.llvm.prelude.intrinsics import (
    end_option,
    parts_of,
    present,
    start_option,
    write_part,
)


def is_legal(part: Any, where: Any) -> bool:
    return where is None or bool(where(part))


def write_option(option: Any, where: Any, canonical: Any) -> None:
    if where is not None and not all(where(part) for part in parts_of(option)):
        return
    start_option()
    for part in parts_of(option):
        if canonical is None:
            write_part(part, None)
        else:
            for piece in parts_of(canonical(part)):
                write_part(piece, 0 if piece is None else _size(present(piece)))
    end_option()


def _size(part: Any) -> Any:
    """A guess at which parts take longest, as in core/positions.py."""
    if isinstance(part, tuple):
        return sum(item if isinstance(item, int) else 1 for item in part)
    return part if isinstance(part, int) else len(part)
