"""The sweep's function for a description of piles."""

from sprague.formulas.expressions import Unreadable
from sprague.rules.llvm.assembly import Assembly, Operand
from sprague.rules.llvm.constant_tables import ConstantTables
from sprague.rules.llvm.description_writer import DescriptionWriter
from sprague.rules.llvm.sweep import Design, SweepProgram, SweepWriter
from sprague.rules.piles.description import Description

# The iterations of loops for one cell, so that Ctrl-C is never far off.
_FUEL = 5 * 10**8


def sweep_of_description(description: Description, design: Design) -> SweepProgram:
    """Raises Unreadable."""
    code = Assembly(_FUEL)
    sweep, tables = SweepWriter(code, design), ConstantTables(code)

    def take_option(parts: list[list[Operand]]) -> None:
        total: Operand = 0
        for part in parts:
            total = code.operate("xor", total, sweep.value_of(part))
        sweep.reach(total)

    try:
        with sweep.evaluating() as piles:
            arguments = dict(zip(description.piles, piles, strict=True))
            rule = DescriptionWriter(code, tables, arguments, take_option)
            sweep.skip_unless(rule.number(description.legal))
            rule.statements(description.body)
    except RecursionError:
        raise Unreadable("its loops or conditions are nested too deeply") from None
    return sweep.program(tables.words)
