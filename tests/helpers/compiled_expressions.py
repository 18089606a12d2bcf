"""An expression of a description as machine code that Python can call."""

import ctypes

import numpy as np

from sprague.engines.compiled.machine_code import machine_code
from sprague.rules.llvm.assembly import Assembly
from sprague.rules.llvm.constant_tables import ConstantTables
from sprague.rules.llvm.description_writer import DescriptionWriter


def compiled_expression(parameters, expr):
    """The function raises ArithmeticError wherever the machine code gives up."""
    code = Assembly()
    tables = ConstantTables(code)
    arguments = {name: code.load(index, "words") for index, name in enumerate(parameters)}
    code.store(0, DescriptionWriter(code, tables, arguments, None).number(expr), "words")
    code.return_word(0)
    compiled = machine_code(code.function_text("run", ["i64* %words", "i64* %heap"]), "run")
    signature = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p)
    constants = np.array(tables.words, np.int64)

    def run(*numbers):
        words = np.array(numbers, np.int64)
        if signature(compiled.address)(words.ctypes.data, constants.ctypes.data):
            raise ArithmeticError
        return int(words[0])

    return run
