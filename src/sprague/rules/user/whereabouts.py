"""Where a user's rule is, seen from another thread while it runs."""

from collections.abc import Sequence
from types import FrameType

from sprague.core.positions import short_text
from sprague.rules.user.ruleset import PythonRule


def position_in_hand(frames: Sequence[FrameType]) -> str | None:
    """The position whose options a rule is giving, if one of a thread's frames shows that."""
    listing = (frame for frame in frames if frame.f_code is PythonRule.rule_options.__code__)
    return next((short_text(frame.f_locals.get("part")) for frame in listing), None)
