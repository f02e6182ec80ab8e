"""Products for a compiler whose multiply may overwrite the carry flag."""

from ...arithmetic.words.multipliers import Multiplier
from ...ir.program import Value


class EarlyMultiplier(Multiplier):
    """A row makes all of its products first, so that nothing breaks its two chains of carries."""

    def prepare(self, x: Value, y: Value) -> None:
        self.prepared.pop(frozenset((x, y)), None)
        super().prepare(x, y)
        if frozenset((x, y)) not in self.prepared and min(self.limits[x], self.limits[y]) > 1:
            low, high = self.new_halves(self.limits[x] * self.limits[y])
            self.emit("umull", (low, high), (x, y))
            self.prepared[frozenset((x, y))] = low, high if self.limits[high] else self.zero
