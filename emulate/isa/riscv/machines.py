"""The RISC-V targets and their calling convention."""

from ..machine import Convention, Machine, numbered


def _machine(bits: int, abi: str, cpu: str) -> Machine:
    arguments = numbered("a", range(8))
    convention = Convention(
        bits,
        arguments,
        (*numbered("s", range(12)), "gp", "tp", "sp"),
        (*arguments, *numbered("t", range(7)), "lr"),
        stack_alignment=16,
        call_alignment=16,
        result="a0",
        extends_results=bits == 64,
        general=(*arguments, *numbered("t", range(7)), *numbered("s", range(12))),
    )
    flags = (f"--target=riscv{bits}-none-elf", f"-march=rv{bits}im", f"-mabi={abi}", "-mno-relax")
    summary = f"RV{bits}IM, which has no carry flag"
    return Machine(f"riscv{bits}", summary, flags, (cpu,), convention, isa="riscv")


MACHINES = (_machine(32, "ilp32", "sifive-e76"), _machine(64, "lp64", "sifive-u74"))
