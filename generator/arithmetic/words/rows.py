"""Column heaps where a multiply cannot add: products in a row share two carry chains."""

from collections.abc import Callable, Iterable
from itertools import chain, starmap

from ...ir.program import Value
from .cheap_products import CheapProducts
from .code import WordCode
from .columns import Columns


class RowColumns(Columns):
    """Products in ascending columns wait until their run ends. One chain then adds their low
    words to the newest word of each column, and another their high words."""

    def __init__(self, code: WordCode, size: int, cheap: CheapProducts | None = None) -> None:
        super().__init__(code, size)
        self._cheap, self._start, self._stage = cheap, 0, ""
        self._run: list[tuple[Value, Value]] = []

    def add_product(self, column: int, x: Value, y: Value) -> None:
        if column >= self.size or self.code.zero in (x, y):
            return
        if column != self._start + len(self._run):
            self._flush()
        if not self._run:
            self._start, self._stage = column, self.code.stage
        self._run.append((x, y))

    def fold(self, column: int) -> None:
        self._flush()
        super().fold(column)

    def cancel(self, column: int, word: Value, x: Value, y: Value) -> None:
        """This starts a row, and leaves a zero in the closed column."""
        self.add_word(column, word)
        self.add_product(column, x, y)

    def _link(
        self, column: int, word: Value, carry: Value | None, last: bool = False
    ) -> Value | None:
        """Add the word and any carry to the column. Returns the carry that goes on, if one does."""
        code, heap = self.code, self.heaps[column]
        if carry is None and (not heap or not code.limits[word]):
            self.add_word(column, word)
            return None
        other = heap.pop() if heap else code.zero
        overflows = code.limits[word] + code.limits[other] + (carry is not None) > code.word_max
        carries = overflows and not last and column + 1 < self.size
        total, carry = code.link("add", other, word, carry, carries)
        heap.append(total)
        return carry

    def _flush(self) -> None:
        run, self._run, code = self._run, [], self.code
        if not run:
            return
        stage, code.stage = code.stage, self._stage
        if code.put_carry_away:
            code.put_carry_away()
        if self._cheap and (row := self._cheap.row(run)):
            self._add_chains(len(run), row.lows[:-1], lambda: row.lows[-1], row.others)
        else:
            for factors in run:
                code.prepare(*factors)
            self._add_row(run)
        code.stage = stage

    def _make_room_at_top(self, top: int, high: Value) -> list[Value]:
        """A row and the words under it fit in one word more, so neither chain carries out of the
        row's top word. A word that is in that column already is set aside, unless both are small.
        """
        heap, limits, set_aside = self.heaps[top], self.code.limits, []
        if heap and limits[heap[-1]] + limits[high] + 2 > self.code.word_max:
            set_aside, heap[:] = heap[:], []
        return set_aside

    def _addend(self) -> Value:
        """The chain of the high words has nothing of its own for the row's first column."""
        heap = self.heaps[self._start]
        return heap.pop(0) if self.rows_take_an_addend and len(heap) > 1 else self.code.zero

    def _add_row(self, run: list[tuple[Value, Value]]) -> None:
        code, lows = self.code, starmap(self.code.low_product, run)
        highs = chain([self._addend()], starmap(code.high_product, run[:-1]))
        self._add_chains(len(run), lows, lambda: code.high_product(*run[-1]), highs)

    def _add_chains(
        self,
        length: int,
        lows: Iterable[Value],
        top_word: Callable[[], Value],
        others: Iterable[Value],
    ) -> None:
        """Each word is asked for only when its turn comes."""
        code, top, carry, set_aside = self.code, self._start + length, None, []
        for column, word in enumerate(lows, self._start):
            carry = self._link(column, word, carry)
        if top < self.size:
            set_aside = self._make_room_at_top(top, last := top_word())
            self._link(top, last, carry, last=True)
        carry = None
        for column, word in enumerate(others, self._start):
            carry = self._link(column, word, carry)
        if top < self.size:
            self._link(top, code.zero, carry, last=True)
            self.heaps[top][:0] = set_aside


class TwinChainColumns(RowColumns):
    """With two carry flags, both chains keep step with the products."""

    def __init__(self, code: WordCode, size: int, summed_first: str) -> None:
        """Summing the row first takes one more register, and passes each old word through only
        one addition."""
        super().__init__(code, size)
        self._summed_first = summed_first

    def _add_row(self, run: list[tuple[Value, Value]]) -> None:
        code, top = self.code, self._start + len(run)
        x, y = run[0]
        kind = "reduction" if code.is_constant(y) else "square" if x == y else "product"
        sums_first, first, second = self._summed_first in ("all", kind), None, None
        high = self._addend()
        for column, factors in enumerate(run, self._start):
            if not sums_first:
                second = self._link(column, high, second)
            below, (low, high) = high, code.multiply(*factors)
            if sums_first:
                kept, self.heaps[column] = self.heaps[column], [low]
                second = self._link(column, below, second)
                (low,), self.heaps[column] = self.heaps[column], kept
            first = self._link(column, low, first)
        if top < self.size:
            set_aside = self._make_room_at_top(top, high)
            if second is not None:
                self._link(top, high, second, last=True)
            self._link(top, high if second is None else code.zero, first, last=True)
            self.heaps[top][:0] = set_aside
