"""The parameters of a straight-line kernel, as values."""

from emulate.model.contract import Contract

from ..algebra.protocol import parameter_names
from ..ir.program import STACK_ARGUMENTS, Place, Program


def receive(program: Program, contract: Contract) -> None:
    for position, name in enumerate(parameter_names(contract)):
        is_word = any(argument.kind == "word" for argument in contract.parameters[position])
        value = program.new_value(program.word if is_word else program.pointer, program.word_max)
        if position < program.argument_registers:
            program.arguments.append(value)
        else:
            offset = program.word_bytes * (position - program.argument_registers)
            program.inputs[value] = Place(STACK_ARGUMENTS, offset, program.word_bytes)
            program.stacked_words += [offset] if is_word else []
        program.names[value] = name
        program.parameters |= {argument.name: value for argument in contract.parameters[position]}
    is_a_formula = contract.operation.name == "formula"
    program.may_clobber = contract.clobbers
    program.buffers_are_apart = not contract.in_place and bool(
        contract.operation.shape or is_a_formula
    )
    if not contract.in_place and max(map(len, contract.parameters)) == 1:
        program.overlay_bytes = None
    elif contract.operation.overlays_half:
        program.overlay_bytes = contract.layout.element_bytes
