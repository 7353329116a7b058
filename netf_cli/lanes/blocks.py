"""A *block* is a tuple of eight rows of lanes, which stays in the processor's registers."""

from typing import Any

from numba.core.cgutils import pack_array, unpack_tuple

from netf_cli.jit import inline
from netf_cli.lanes import WIDTH, load, splat, store, times_plus
from netf_cli.lanes.llvm import fused, intrinsic, shuffled

Block = Any


@inline
def zeros() -> Block:
    row = splat(0.0)
    return row, row, row, row, row, row, row, row


@inline
def load_block(array: Any, at: int, spacing: int) -> Block:
    """From flat position `at` on, with rows `spacing` apart. Not bounds-checked."""
    return load_four(array, at, spacing) + load_four(array, at + 4 * spacing, spacing)


@inline
def store_block(array: Any, at: int, spacing: int, block: Block) -> None:
    _store_four(array, at, spacing, block[:4])
    _store_four(array, at + 4 * spacing, spacing, block[4:])


@inline
def load_four(array: Any, at: int, spacing: int) -> Any:
    first, second = load(array, at), load(array, at + spacing)
    return first, second, load(array, at + 2 * spacing), load(array, at + 3 * spacing)


@inline
def _store_four(array: Any, at: int, spacing: int, rows: Any) -> None:
    store(array, at, rows[0])
    store(array, at + spacing, rows[1])
    store(array, at + 2 * spacing, rows[2])
    store(array, at + 3 * spacing, rows[3])


@inline
def crossed_plus(left: Block, right: Block, summed: Any) -> Any:
    """`summed` plus the products of one block's rows with the other's from last to first."""
    even = times_plus(left[2], right[5], times_plus(left[0], right[7], summed))
    even = times_plus(left[6], right[1], times_plus(left[4], right[3], even))
    odd = times_plus(left[3], right[4], left[1] * right[6])
    return even + times_plus(left[7], right[0], times_plus(left[5], right[2], odd))


@inline
def totals(block: Block) -> Any:
    """In each lane, the sum of one row."""
    rows = transposed(block)
    return rows[0] + rows[1] + (rows[2] + rows[3]) + (rows[4] + rows[5] + (rows[6] + rows[7]))


@intrinsic
def transposed(_: Any, block: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        rows, half = unpack_tuple(builder, args[0]), WIDTH // 2
        zipped = [place for lane in range(WIDTH) for place in (lane, WIDTH + lane)]
        for _ in range(3):  # Three perfect shuffles swap the digits of row and lane.
            rows = [
                shuffled(builder, upper, order, lower)
                for upper, lower in zip(rows[:half], rows[half:], strict=True)
                for order in (zipped[:WIDTH], zipped[WIDTH:])
            ]
        return pack_array(builder, rows)

    return block(block), emit


@intrinsic
def convolved_plus(_: Any, block: Any, polynomial: Any, summed: Any) -> Any:
    """`summed` plus the first eight terms of `polynomial` times each polynomial down a lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        rows, sums = unpack_tuple(builder, args[0]), unpack_tuple(builder, args[2])
        factors = [shuffled(builder, args[1], [power] * WIDTH) for power in range(WIDTH)]
        for term in range(WIDTH):
            product = builder.fmul(rows[term], factors[0])
            for power in range(1, term + 1):
                product = fused(builder, rows[term - power], factors[power], product)
            sums[term] = builder.fadd(sums[term], product)  # Last, so the next call need not wait.
        return pack_array(builder, sums)

    return block(block, polynomial, block), emit


@intrinsic
def outer_plus(_: Any, row: Any, factors: Any, summed: Any) -> Any:
    """`summed` plus a block whose row k is `row` times lane k of `factors`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        rows = [
            fused(builder, args[0], shuffled(builder, args[1], [lane] * WIDTH), own)
            for lane, own in enumerate(unpack_tuple(builder, args[2]))
        ]
        return pack_array(builder, rows)

    return summed(row, factors, summed), emit


@intrinsic
def slanted_sum(_: Any, block: Any) -> Any:
    """The sum of the rows, with row k moved k lanes up: of outer products, their convolution."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        summed, *rows = unpack_tuple(builder, args[0])
        for shift, row in enumerate(rows, 1):
            order = [WIDTH] * shift + [*range(WIDTH - shift)]
            summed = builder.fadd(summed, shuffled(builder, row, order, row.type(None)))
        return summed

    return block.dtype(block), emit
