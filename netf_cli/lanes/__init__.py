"""Eight doubles that kernels treat as one number: LLVM's `<8 x double>`, on any processor.

Numba does not vectorise short loops of fixed length, so kernels that work on eight problems side
by side use this type. `+`, `-`, `*` and `/` work lane by lane. They are never reordered or fused,
so their results are the same on every processor; `times_plus` and `convolved` fuse where it can.
`union`, `without` and `count_bits` read the same 512 bits as a set. `load_wide` and `splat_wide`
give 32 lanes, which the same arithmetic accepts.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, register_jitable, type_callable
from numpy.typing import NDArray

from netf_cli.lanes.llvm import INDEX, LanesType, address, call, fused, intrinsic, shuffled

WIDTH = 8
WIDE = 4 * WIDTH
BITS = 64 * WIDTH

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_WORDS = ir.VectorType(ir.IntType(64), WIDTH)
_CACHE_LINE = 64


_LANES, _WIDE_LANES = LanesType(WIDTH), LanesType(WIDE)


@register_jitable(_nrt=True)
def aligned(padded: NDArray[Any]) -> NDArray[Any]:
    """All but 8 words of `padded`, from a cache line on, so that no load straddles two lines."""
    skip = -np.int64(padded.ctypes.data) % _CACHE_LINE // 8
    return padded[skip : skip + len(padded) - WIDTH]


def aligned_zeros(size: int) -> NDArray[np.float64]:
    return aligned(np.zeros(size + WIDTH))


def _loader(kind: LanesType) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = context.get_value_type(kind)
        return builder.load(address(context, builder, signature, args, vector), align=8, typ=vector)

    @intrinsic
    def load(_: Any, array: Any, index: Any) -> Any:
        """The lanes from flat position `index` of a contiguous array. Not bounds-checked."""
        return kind(array, index), emit

    return load


def _splatter(kind: LanesType) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(ir.Constant(_VECTOR, None), args[0], INDEX(0))
        return shuffled(builder, first, [0] * kind.width)

    @intrinsic
    def splat(_: Any, value: Any) -> Any:
        """`value` in every lane."""
        return kind(types.float64), emit

    return splat


load, load_wide = _loader(_LANES), _loader(_WIDE_LANES)
splat, splat_wide = _splatter(_LANES), _splatter(_WIDE_LANES)


@intrinsic
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Write lanes from flat position `index` of a contiguous array. Not bounds-checked."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], address(context, builder, signature, args, args[2].type), align=8)

    return types.void(array, index, lanes), emit


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start bringing flat position `index` of an array into the cache. Any index is safe."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        byte = address(context, builder, signature, args, ir.IntType(8))
        to_read, keep_near, data = INDEX(0), INDEX(3), INDEX(1)
        call(builder, "llvm.prefetch.p0", ir.VoidType(), byte, to_read, keep_near, data)

    return types.void(array, index), emit


@intrinsic
def below(_: Any, left: Any, right: Any) -> Any:
    """A byte whose bit i says whether lane i of `left` is less than that of `right`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(builder.fcmp_ordered("<", *args), ir.IntType(WIDTH))

    return types.uint8(_LANES, _LANES), emit


@intrinsic
def lane(_: Any, lanes: Any, index: Any) -> Any:
    """The double in one lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.extract_element(*args)

    return types.float64(_LANES, types.intp), emit


@intrinsic
def shifted(_: Any, lanes: Any, first: Any) -> Any:
    """`first`, and then all lanes but the last."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.insert_element(
            shuffled(builder, args[0], [0, *range(WIDTH - 1)]), args[1], INDEX(0)
        )

    return _LANES(_LANES, types.float64), emit


@intrinsic
def mirrored(_: Any, lanes: Any) -> Any:
    """The lanes from last to first."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return shuffled(builder, args[0], range(WIDTH - 1, -1, -1))

    return _LANES(_LANES), emit


@intrinsic
def times_plus(_: Any, left: Any, right: Any, summed: Any) -> Any:
    """`left * right + summed`, rounded once on any processor that can."""
    return left(left, left, left), lambda context, builder, _, args: fused(builder, *args)


@intrinsic
def convolved(_: Any, left: Any, right: Any) -> Any:
    """The first eight terms of the product of two polynomials, each with a term in each lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums = [_VECTOR(None)] * 2  # Two, so that each need not wait for the last.
        for power in range(WIDTH):
            order = [WIDTH] * power + [*range(WIDTH - power)]
            raised = shuffled(builder, args[0], order, _VECTOR(None))
            factor = shuffled(builder, args[1], [power] * WIDTH)
            sums[power % 2] = fused(builder, raised, factor, sums[power % 2])
        return builder.fadd(*sums)

    return _LANES(_LANES, _LANES), emit


Operation = Callable[[Any, Any, Any], Any]


def _lane_by_lane(operation: Operation) -> Any:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        return left(left, left), lambda context, builder, _, args: operation(builder, *args)

    return apply


def _across_lanes(operation: Operation) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = args[0]
        while half := vector.type.count // 2:
            upper = shuffled(builder, vector, range(half, 2 * half))
            vector = operation(builder, shuffled(builder, vector, range(half)), upper)
        return builder.extract_element(vector, INDEX(0))

    @intrinsic
    def apply(_: Any, lanes: Any) -> Any:
        return types.float64(lanes), emit

    return apply


def _lesser(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", left, right), left, right)


def _greater(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


def _negative_or(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", left, left.type(None)), left, right)


def _on_words(operation: Operation) -> Operation:
    def apply(builder: Any, left: Any, right: Any) -> Any:
        words = operation(builder, builder.bitcast(left, _WORDS), builder.bitcast(right, _WORDS))
        return builder.bitcast(words, _VECTOR)

    return apply


@intrinsic
def count_bits(_: Any, bits: Any) -> Any:
    """How many bits are set, in lanes or in one integer."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if bits != _LANES:
            return builder.ctpop(args[0])
        counts = call(builder, "llvm.ctpop.v8i64", _WORDS, builder.bitcast(args[0], _WORDS))
        return call(builder, "llvm.vector.reduce.add.v8i64", _WORDS.element, counts)

    return types.int64(bits), emit


@intrinsic
def any_bit(_: Any, lanes: Any) -> Any:
    """Whether any lane differs from +0.0."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        differs = builder.icmp_unsigned("!=", builder.bitcast(args[0], _WORDS), _WORDS(None))
        mask = builder.bitcast(differs, ir.IntType(WIDTH))
        return builder.icmp_unsigned("!=", mask, mask.type(0))

    return types.boolean(_LANES), emit


union = _lane_by_lane(_on_words(ir.IRBuilder.or_))
without = _lane_by_lane(_on_words(lambda builder, kept, cut: builder.and_(kept, builder.not_(cut))))
minimum = _lane_by_lane(_lesser)
maximum = _lane_by_lane(_greater)
negative_or = _lane_by_lane(_negative_or)
least = _across_lanes(_lesser)
total = _across_lanes(ir.IRBuilder.fadd)


def _bind(symbols: tuple[Any, ...], operation: Operation) -> None:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return operation(builder, *args)

    def typer(context: Any) -> Any:
        return lambda left, right: left if left == right and isinstance(left, LanesType) else None

    for symbol in symbols:
        type_callable(symbol)(typer)
        lower_builtin(symbol, LanesType, LanesType)(emit)


_bind((operator.add, operator.iadd), ir.IRBuilder.fadd)
_bind((operator.sub, operator.isub), ir.IRBuilder.fsub)
_bind((operator.mul, operator.imul), ir.IRBuilder.fmul)
_bind((operator.truediv,), ir.IRBuilder.fdiv)
