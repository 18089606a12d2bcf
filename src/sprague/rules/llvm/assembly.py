"""The text of one function in LLVM's assembly language. Every value is a 64-bit word."""

import contextlib
import enum
from collections.abc import Callable, Iterator
from typing import TypeAlias

# A constant, or the name of a value.
Operand: TypeAlias = int | str

# These agree with native/search/compiled_rule.hpp.
HEAP_WORDS, OUTPUT_WORDS = 1 << 20, 1 << 19
# The rounds of loops for one position, so that Ctrl-C is never far off.
_FUEL = 5 * 10**7
# LLVM cannot be interrupted, and takes seconds for a function of this size.
MOST_INSTRUCTIONS = 30_000
_COUNTERS = ("allocated", "written", "option", "taken", "fuel")
_DECLARATIONS = """\
declare {i64, i1} @llvm.sadd.with.overflow.i64(i64, i64)
declare {i64, i1} @llvm.ssub.with.overflow.i64(i64, i64)
declare {i64, i1} @llvm.smul.with.overflow.i64(i64, i64)
declare i64 @llvm.smin.i64(i64, i64)
declare i64 @llvm.smax.i64(i64, i64)
declare i64 @llvm.ctpop.i64(i64)
declare i64 @llvm.ctlz.i64(i64, i1)
declare i64 @llvm.cttz.i64(i64, i1)
declare double @llvm.sqrt.f64(double)
declare double @llvm.fabs.f64(double)
declare double @pow(double, double) nobuiltin
"""


class Failure(enum.IntEnum):
    """What the function returns in place of 0."""

    RAISES = 1
    LONG_TEXT = 2
    LARGE_MEMBER = 3
    TOO_MUCH_WORK = 4
    ORDER_MATTERS = 5


class Block:
    def __init__(self, name: str) -> None:
        self.name = name
        self.lines: list[str] = []


class Variable:
    """A word that can be assigned many times. LLVM keeps it in a register."""

    def __init__(self, code: "Assembly", name: str) -> None:
        self._code, self._name = code, name

    def get(self) -> str:
        return self._code.counter(self._name)

    def set(self, word: Operand) -> None:
        self._code.set_counter(self._name, word)

    def advance(self, amount: Operand) -> str:
        """Adds to it without a check, and returns what it was."""
        return self._code.advance(self._name, amount)


class Assembly:
    """Instructions go to the end of the `current` block. A test is a word that is true if not 0."""

    def __init__(self, fuel: int = _FUEL) -> None:
        self._fuel = fuel
        self._variables = list(_COUNTERS)
        self._blocks: list[Block] = []
        # The blocks at which the function goes on after these failures. It returns any other.
        self.handlers: dict[Failure, Block] = {}
        self.size = 0
        self.current = self.new_block()

    def new_block(self) -> Block:
        self._blocks.append(Block(f"b{len(self._blocks)}"))
        return self._blocks[-1]

    def new_name(self) -> str:
        self.size += 1
        return f"%v{self.size}"

    def new_variable(self, initial: Operand | None = None) -> Variable:
        self._variables.append(f"variable{len(self._variables)}")
        variable = Variable(self, self._variables[-1])
        if initial is not None:
            variable.set(initial)
        return variable

    def instruction(self, text: str) -> str:
        name = self.new_name()
        self.current.lines.append(f"{name} = {text}")
        return name

    def operate(self, operation: str, a: Operand, b: Operand) -> str:
        return self.instruction(f"{operation} i64 {a}, {b}")

    def checked(self, operation: str, a: Operand, b: Operand) -> str:
        """`operation` is add, sub or mul. The function fails if it overflows."""
        call = f"call {{i64, i1}} @llvm.s{operation}.with.overflow.i64(i64 {a}, i64 {b})"
        pair = self.instruction(call)
        overflows = self.word_of(self.instruction(f"extractvalue {{i64, i1}} {pair}, 1"))
        self.require(self.operate("xor", overflows, 1))
        return self.instruction(f"extractvalue {{i64, i1}} {pair}, 0")

    def counted(self, number: Operand, step: Operand) -> str:
        """The next number of a range. A step of 1 cannot pass the stop, and needs no check."""
        if step in (1, -1):
            return self.operate("add nsw", number, step)
        return self.checked("add", number, step)

    def least(self, a: Operand, b: Operand) -> str:
        return self.instruction(f"call i64 @llvm.smin.i64(i64 {a}, i64 {b})")

    def greatest(self, a: Operand, b: Operand) -> str:
        return self.instruction(f"call i64 @llvm.smax.i64(i64 {a}, i64 {b})")

    def ones(self, word: Operand) -> str:
        return self.instruction(f"call i64 @llvm.ctpop.i64(i64 {word})")

    def low_zeros(self, word: Operand) -> str:
        return self.instruction(f"call i64 @llvm.cttz.i64(i64 {word}, i1 false)")

    def bit_length(self, word: Operand) -> str:
        zeros = self.instruction(f"call i64 @llvm.ctlz.i64(i64 {word}, i1 false)")
        return self.operate("sub", 64, zeros)

    def word_of(self, bit: str) -> str:
        return self.instruction(f"zext i1 {bit} to i64")

    def compare(self, relation: str, a: Operand, b: Operand) -> str:
        return self.word_of(self.operate(f"icmp {relation}", a, b))

    def select(self, test: Operand, yes: Operand, no: Operand) -> str:
        bit = self.operate("icmp ne", test, 0)
        return self.instruction(f"select i1 {bit}, i64 {yes}, i64 {no}")

    def load(self, address: Operand, base: str = "heap") -> str:
        return self.instruction(f"load i64, i64* {self._pointer(address, base)}")

    def store(self, address: Operand, word: Operand, base: str = "heap") -> None:
        pointer = self._pointer(address, base)
        self.current.lines.append(f"store i64 {word}, i64* {pointer}")

    def load_narrow(self, index: Operand, bits: int, base: str, *, is_signed: bool = True) -> str:
        """An item of an array whose items have fewer bits than a word."""
        pointer = self._pointer(index, base, f"i{bits}")
        number = self.instruction(f"load i{bits}, i{bits}* {pointer}")
        return self.instruction(f"{'sext' if is_signed else 'zext'} i{bits} {number} to i64")

    def store_narrow(self, index: Operand, word: Operand, bits: int, base: str) -> None:
        number = self.instruction(f"trunc i64 {word} to i{bits}")
        pointer = self._pointer(index, base, f"i{bits}")
        self.current.lines.append(f"store i{bits} {number}, i{bits}* {pointer}")

    def _pointer(self, address: Operand, base: str, item: str = "i64") -> str:
        start = (
            f"%{base}" if item == "i64" else self.instruction(f"bitcast i64* %{base} to {item}*")
        )
        return self.instruction(f"getelementptr {item}, {item}* {start}, i64 {address}")

    def counter(self, name: str) -> str:
        return self.instruction(f"load i64, i64* %{name}")

    def set_counter(self, name: str, word: Operand) -> None:
        self.current.lines.append(f"store i64 {word}, i64* %{name}")

    def advance(self, name: str, amount: Operand) -> str:
        """Adds to a counter, and returns what it was."""
        before = self.counter(name)
        self.set_counter(name, self.operate("add", before, amount))
        return before

    def burn_fuel(self, amount: Operand = 1) -> None:
        """Counts iterations of loops. The function fails if too little fuel is left for them."""
        left = self.operate("sub nsw", self._fuel, self.advance("fuel", amount))
        self.require(self.compare("sle", amount, left), Failure.TOO_MUCH_WORK)

    def start_afresh(self) -> None:
        """Frees the heap and fills up the fuel, for the next position."""
        self.set_counter("fuel", 0)
        self.set_counter("allocated", 0)

    def go(self, block: Block) -> None:
        self.current.lines.append(f"br label %{block.name}")

    def fork(self, test: Operand) -> tuple[Block, Block]:
        """Ends the block, and returns those that follow if the test is true and if it is not."""
        yes, no, bit = self.new_block(), self.new_block(), self.operate("icmp ne", test, 0)
        self.current.lines.append(f"br i1 {bit}, label %{yes.name}, label %{no.name}")
        return yes, no

    def go_if(self, test: Operand, block: Block) -> None:
        following, bit = self.new_block(), self.operate("icmp ne", test, 0)
        self.current.lines.append(f"br i1 {bit}, label %{block.name}, label %{following.name}")
        self.current = following

    def continue_in(self, block: Block) -> None:
        self.go(block)
        self.current = block

    @contextlib.contextmanager
    def when(self, test: Operand) -> Iterator[None]:
        """What is written inside runs only if the test is true."""
        self.current, after = self.fork(test)
        yield
        self.continue_in(after)

    @contextlib.contextmanager
    def loop(self) -> Iterator[Block]:
        """What is written inside repeats, until it goes to the block that this gives."""
        head, after = self.new_block(), self.new_block()
        self.continue_in(head)
        yield after
        self.go(head)
        self.current = after

    def return_word(self, word: Operand) -> None:
        self.current.lines.append(f"ret i64 {word}")

    def fail(self, failure: Failure) -> None:
        self.current.lines.append(f"br label %{failure.name}")

    def require(self, test: Operand, failure: Failure = Failure.RAISES) -> None:
        self.expect(test, Block(failure.name))

    def expect(self, test: Operand, otherwise: Block) -> None:
        """Goes to that block if the test is false, which it seldom is."""
        following, bit = self.new_block(), self.operate("icmp ne", test, 0)
        branch = f"br i1 {bit}, label %{following.name}, label %{otherwise.name}, !prof !0"
        self.current.lines.append(branch)
        self.current = following

    def define(self, block: Block, name: str, sources: list[tuple[Operand, Block]]) -> None:
        """Gives the name to one of these words, by the block that leads to this one."""
        choices = ", ".join(f"[{word}, %{source.name}]" for word, source in sources)
        block.lines.insert(0, f"{name} = phi i64 {choices}")

    def for_each_below(self, count: Operand, write_round: Callable[[str], object]) -> None:
        """A loop from 0 that no variable of the rule takes part in."""
        self.burn_fuel(count)
        before, head, index = self.current, self.new_block(), self.new_name()
        self.continue_in(head)
        self.current, after = self.fork(self.compare("slt", index, count))
        write_round(index)
        following = self.operate("add nsw", index, 1)
        self.define(head, index, [(0, before), (following, self.current)])
        self.go(head)
        self.current = after

    def function_text(self, name: str, parameters: list[str], constant_words: int = 0) -> str:
        """A module that defines the function. Each parameter is given with its type.

        The heap's free words start at `%pool`, after the constants.
        """
        lines = [_DECLARATIONS, f"define i64 @{name}({', '.join(parameters)}) {{", "start:"]
        for variable in self._variables:
            lines += [f"%{variable} = alloca i64", f"store i64 0, i64* %{variable}"]
        lines += [f"%pool = add i64 {constant_words}, 0", "br label %b0"]
        for block in self._blocks:
            lines += [f"{block.name}:", *block.lines]
        for failure in Failure:
            handler = self.handlers.get(failure)
            end = f"br label %{handler.name}" if handler else f"ret i64 {failure.value}"
            lines += [f"{failure.name}:", end]
        return "\n".join([*lines, "}", '!0 = !{!"branch_weights", i32 100000, i32 1}', ""])
