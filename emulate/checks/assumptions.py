"""What a verdict takes on the manifest's word."""

from ..model.contract import Contract
from ..model.layout import Layout
from ..model.manifest import Manifest
from ..model.places import registers_text
from ..run.objects import C_OPTIMISATION, is_c, is_rust
from ..run.rustc import RUST_OPTIMISATION


def _private_convention(name: str, contract: Contract) -> str:
    line = f"Assumed: {name} is called only from assembly, with ({contract.parameters_text})"
    line += " and the stack aligned as for any call"
    lost = [registers_text(contract.clobbers)] if contract.clobbers else []
    if contract.clobbers_stack:
        lost.append(f"the top {contract.clobbers_stack} bytes of its stack")
    return f"{line}, and no caller needs {' or '.join(lost)} to be kept." if lost else f"{line}."


def _other_data(manifest: Manifest) -> list[str]:
    """One line for the functions that are checked with the same values."""
    values: dict[str, list[str]] = {}
    for kernel in manifest.kernels.values():
        own = ", ".join(f"{symbol} = {value:#x}" for symbol, value in kernel.data.items())
        values.setdefault(kernel.symbol, []).extend([own] if own else [])
    functions: dict[str, list[str]] = {}
    for symbol, each in values.items():
        functions.setdefault(" and with ".join(each), []).append(symbol)
    return [
        f"Assumed: {', '.join(symbols)} can take no path but those checked with {text}."
        for text, symbols in functions.items()
        if text
    ]


def _other_layouts(manifest: Manifest) -> list[str]:
    """Packed elements are described with the code that is generated for them."""
    names: dict[Layout, list[str]] = {}
    for name, kernel in manifest.kernels.items():
        if (layout := kernel.contract.layout) != manifest.layout and layout.lanes == 1:
            names.setdefault(layout, []).append(name)
    return [
        f"Assumed: the elements of {', '.join(group)} have {layout.limbs} limbs of "
        f"{layout.limb_bits} bits, and R = 2^{layout.montgomery_bits}."
        for layout, group in names.items()
    ]


def assumptions(manifest: Manifest) -> list[str]:
    sources, lines = manifest.sources, []
    varied = {symbol for kernel in manifest.kernels.values() for symbol in kernel.data}
    if values := ", ".join(f"{x} = {text}" for x, text in sources.data.items() if x not in varied):
        lines.append(f"Assumed: your program defines {values}, and nothing changes these values.")
    lines += _other_data(manifest)
    for symbol in sorted(varied):
        if any(symbol not in kernel.data for kernel in manifest.kernels.values()):
            lines.append(f"Assumed: if other kernels read {symbol}, it is {sources.data[symbol]}.")
    lines += _other_layouts(manifest)
    if sources.constant_data:
        lines.append("Assumed: nothing changes the writable data that the kernels read.")
    for name, kernel in manifest.kernels.items():
        if kernel.contract.places:
            lines.append(_private_convention(name, kernel.contract))
        elif any(each.value is not None for each in kernel.contract.operation.arguments):
            passed = kernel.contract.parameter_names
            lines.append(f"Assumed: {name} is called with ({', '.join(passed)}).")
        if whole := [x.name for x in kernel.contract.inputs if x.is_condition and x.native]:
            lines.append(f"Assumed: {name} is passed {', '.join(whole)} in whole words.")
    for symbol in dict.fromkeys(x for kernel in manifest.kernels.values() for x in kernel.when):
        lines.append(f"Assumed: nothing but this code changes {symbol}.")
    if manifest.machine.is_go:
        lines.append("Assumed: Go calls each kernel by ABI0, and grows the stack where it must.")
    if manifest.scratch:
        lines.append(f"Assumed: no caller needs {', '.join(manifest.scratch)} to be kept.")
    if compiled := [file.name for file in manifest.files if is_c(file)]:
        lines.append(
            f"Not covered: {', '.join(compiled)} as any compiler but the bundled Clang, with "
            f"{C_OPTIMISATION}, compiles it."
        )
    if compiled := [file.name for file in manifest.files if is_rust(file)]:
        lines.append(
            f"Not covered: {', '.join(compiled)} as any compiler but this rustc, with "
            f"{RUST_OPTIMISATION}, compiles it."
        )
    guessed = [name for name, kernel in manifest.kernels.items() if kernel.guessed]
    which = "every kernel" if len(guessed) == len(manifest.kernels) else ", ".join(guessed)
    if what := [*manifest.guessed, *([f"the contract of {which}"] if guessed else [])]:
        lines.append(
            f"Guessed by `fieldsmith adopt`: {', '.join(what)}. Compare them with what your "
            "callers need, then delete each `guessed` key."
        )
    return lines
