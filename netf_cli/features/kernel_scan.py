"""One kernel's pass along a series, sixteen points at a time.

It is spelt out for LLVM, as in `lanes.py`. The loop that Numba vectorises by itself spends half of
its time on starting and ending when the series is short.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from netf_cli.lanes import intrinsic

STEP = 16

_INDEX = ir.IntType(64)
_NARROW, _WIDE = (ir.VectorType(ir.IntType(bits), STEP) for bits in (32, 64))
_LOWEST = _NARROW([-(2**31)] * STEP)
_PLACES = _WIDE(list(range(STEP)))


@intrinsic
def scan(_: Any, tripled: Any, taps: Any, sums: Any, span: Any, thresholds: Any) -> Any:
    """Sum up the answers `sum(tripled[tap + i] for tap in taps) - sums[i]` for i in `range(*span)`.

    Returns how many exceed each of three thresholds, their whole excess over the first, the sum of
    the places (from the span's start) of those over the second, and the largest. What the caller
    does not use is not computed. Both arrays are read up to `STEP` items past the span, unchecked.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values, totals = (
            context.make_array(signature.args[i])(context, builder, args[i]).data for i in (0, 2)
        )
        offsets, (start, stop), limits = (cgutils.unpack_tuple(builder, args[i]) for i in (1, 3, 4))
        tally = _Tally(builder, limits)

        def answers(place: Any) -> Any:
            point = builder.add(start, place)
            a, b, c = (_load(builder, values, builder.add(point, offset)) for offset in offsets)
            return builder.sub(builder.add(builder.add(a, b), c), _load(builder, totals, point))

        length = builder.sub(stop, start)
        last = builder.and_(builder.sub(length, _INDEX(1)), _INDEX(-STEP))
        with cgutils.for_range_slice(builder, _INDEX(0), last, _INDEX(STEP)) as (place, _):
            tally.add(answers(place))
        inside = builder.icmp_signed(
            "<", _PLACES, _splat(builder, builder.sub(length, last), _WIDE)
        )
        tally.add(builder.select(inside, answers(last), _LOWEST))
        return context.make_tuple(builder, signature.return_type, tally.results())

    return types.UniTuple(types.int64, 6)(tripled, taps, sums, span, thresholds), emit


class _Tally:
    """Writes the code that keeps the statistics, apart for each of the sixteen lanes."""

    def __init__(self, builder: Any, thresholds: list[Any]) -> None:
        self._builder = builder
        self._thresholds = [_splat(builder, one, _NARROW) for one in thresholds]
        starts = [_NARROW(None)] * 3 + [_WIDE(None)] * 2 + [_LOWEST, _PLACES]
        variables = [cgutils.alloca_once_value(builder, start) for start in starts]
        *self._counts, self._excess, self._places, self._peak, self._place = variables

    def add(self, answers: Any) -> None:
        builder, first = self._builder, self._thresholds[0]
        above = [builder.icmp_signed(">", answers, one) for one in self._thresholds]
        for count, passed in zip(self._counts, above, strict=True):
            self._grow(count, builder.zext(passed, _NARROW))
        excess = builder.select(above[0], builder.sub(answers, first), _NARROW(None))
        self._grow(self._excess, builder.zext(excess, _WIDE))
        self._grow(self._places, builder.select(above[1], builder.load(self._place), _WIDE(None)))
        self._grow(self._place, _WIDE([STEP] * STEP))
        peak = builder.load(self._peak)
        builder.store(
            builder.select(builder.icmp_signed(">", answers, peak), answers, peak), self._peak
        )

    def results(self) -> list[Any]:
        sums = [self._across("add", one) for one in (*self._counts, self._excess, self._places)]
        return [*sums, self._across("smax", self._peak)]

    def _grow(self, variable: Any, amount: Any) -> None:
        self._builder.store(self._builder.add(self._builder.load(variable), amount), variable)

    def _across(self, operation: str, variable: Any) -> Any:
        lanes = self._builder.load(variable)
        name = f"llvm.vector.reduce.{operation}.v{STEP}{lanes.type.element}"
        prototype = ir.FunctionType(lanes.type.element, [lanes.type])
        reduction = cgutils.get_or_insert_function(self._builder.module, prototype, name)
        return self._builder.sext(self._builder.call(reduction, [lanes]), _INDEX)


def _load(builder: Any, data: Any, index: Any) -> Any:
    address = builder.bitcast(builder.gep(data, [index]), _NARROW.as_pointer())
    return builder.load(address, align=4, typ=_NARROW)


def _splat(builder: Any, value: Any, vector: Any) -> Any:
    first = builder.insert_element(vector(None), value, _INDEX(0))
    return builder.shuffle_vector(first, first, _NARROW(None))
