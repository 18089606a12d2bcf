"""From LLVM's assembly language to machine code, through llvmlite.

Numba is built on the same library. Going to it directly takes a tenth of Numba's time, so nothing
is kept on disk.
"""

import functools
from typing import Any, NamedTuple


class MachineCode(NamedTuple):
    """The function stays at its address for as long as its `owner` lives."""

    address: int
    owner: object


@functools.lru_cache(maxsize=32)
def machine_code(text: str) -> MachineCode:
    """The text defines the function `moves`."""
    import llvmlite.binding as llvm  # type: ignore[import-untyped]

    machine = _this_machine(llvm)
    module = llvm.parse_assembly(text, llvm.create_context())
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    # Loops over a position are too short to gain from these, which take long to compile.
    tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_unrolling = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    owner = llvm.create_mcjit_compiler(module, machine)
    owner.finalize_object()
    return MachineCode(owner.get_function_address("moves"), owner)


def _this_machine(llvm: Any) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    cpu, features = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    return target.create_target_machine(cpu=cpu, features=features, jit=True)
