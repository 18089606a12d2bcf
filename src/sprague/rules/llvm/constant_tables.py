"""A description's tables of integers, one after the other at the start of the function's heap."""

import array

from sprague.formulas.expressions import Table
from sprague.rules.llvm.assembly import Assembly, Operand
from sprague.rules.llvm.integers import constant


class ConstantTables:
    def __init__(self, code: Assembly) -> None:
        self._code = code
        self._starts: dict[Table, int] = {}
        self.words = array.array("q")

    def item(self, table: Table, index: Operand) -> Operand:
        """`table[index]`"""
        code, length = self._code, len(table.values)
        index = code.operate("add", index, code.select(code.compare("slt", index, 0), length, 0))
        code.require(code.compare("ult", index, length))
        return self._load(table, index)

    def contains(self, table: Table, word: Operand) -> Operand:
        """`word in table`, by bisection of a sorted table."""
        code = self._code
        if not table.values:
            return 0
        # If the table has the word, then so do the `count` items from `low` on.
        low, count = code.new_variable(0), code.new_variable(len(table.values))
        with code.loop() as end:
            half = code.operate("lshr", count.get(), 1)
            code.go_if(code.compare("eq", half, 0), end)
            middle = code.operate("add", low.get(), half)
            is_above = code.compare("sle", self._load(table, middle), word)
            low.set(code.select(is_above, middle, low.get()))
            count.set(code.operate("sub", count.get(), half))
        return code.compare("eq", self._load(table, low.get()), word)

    def _load(self, table: Table, index: Operand) -> Operand:
        if table not in self._starts:
            self._starts[table] = len(self.words)
            self.words.extend(map(constant, table.values))
        return self._code.load(self._code.operate("add", self._starts[table], index))
