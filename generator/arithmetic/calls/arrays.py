"""Give a buffer to each array whose length is a Count. Only the results have room for one."""

from collections.abc import Mapping, Sequence

from emulate.errors import BadInput
from emulate.model.programs.types import Stream

from ...algebra.routine import Ref
from ...form.terms import Form


class Arrays:
    def __init__(self, form: Form, given: Sequence[Ref], targets: Sequence[Ref]) -> None:
        self._form = form
        self.places = {
            node: place
            for node, place in zip(form.parameters, given, strict=True)
            if isinstance(form.types[node], Stream)
        }
        self._inputs = list(self.places)
        # By buffer, the result that it ends up with.
        self._wanted: Mapping[Ref, int] = {
            place: node
            for node, place in zip(form.results, targets, strict=True)
            if isinstance(form.types[node], Stream)
        }
        # Whether the code reads an input after the loop that first writes a result.
        self.must_be_apart = False

    def _loop_of(self, stream: int) -> int:
        return self._form.nodes[stream].operands[0]

    def _last_read(self, stream: int) -> int:
        return self._form.last_uses.get(stream, -1)

    def _fits(self, stream: int, buffer: Ref) -> bool:
        form, final = self._form, self._wanted[buffer]
        counts = {form.nodes[self._loop_of(each)].operands[0] for each in (stream, final)}
        loop, tenants = self._loop_of(stream), [x for x, at in self.places.items() if at == buffer]
        is_vacant = all(self._last_read(x) <= loop != self._loop_of(x) for x in tenants)
        is_in_time = stream == final or loop < self._loop_of(final) >= self._last_read(stream)
        return (
            len(counts) == 1
            and form.types[stream] == form.types[final]
            and is_vacant
            and is_in_time
        )

    def place(self, stream: int) -> Ref:
        """For one that a loop makes."""
        own = [buffer for buffer, node in self._wanted.items() if node == stream]
        fitting = [buffer for buffer in own or self._wanted if self._fits(stream, buffer)]
        if not fitting:
            raise BadInput(
                f"line {self._form.lines[stream]}: an array whose length is a Count has no room "
                "but in a result; return it too, or join its loop with the one that reads it"
            )
        self.must_be_apart |= any(self._last_read(x) > self._loop_of(stream) for x in self._inputs)
        self.places[stream] = fitting[0]
        return fitting[0]
