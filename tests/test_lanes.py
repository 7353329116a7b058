import numba
import numpy as np
import pytest

from netf_cli import lanes
from netf_cli.lanes import blocks


@numba.njit
def arithmetic(left, right, out):
    one, other = lanes.load(left, 1), lanes.load(right, 1)
    lanes.store(out, 0, (one * other + one) / other - lanes.splat(3.0))
    lanes.store(out, 8, lanes.minimum(one, other))
    lanes.store(out, 16, lanes.maximum(one, other))
    return (
        lanes.least(one),
        lanes.lane(one, 5),
        lanes.below(one, other),
        lanes.total(lanes.load_wide(left, 0)),
    )


@numba.njit
def sets(left, right, out):
    one, other = lanes.load(left, 0), lanes.load(right, 0)
    lanes.store(out, 0, lanes.union(one, other))
    lanes.store(out, 8, lanes.without(one, other))
    return lanes.count_bits(one), lanes.any_bit(one), lanes.any_bit(lanes.without(one, one))


def test_arithmetic_has_numpys_bits():
    left, right = np.random.default_rng(0).normal(size=(2, lanes.WIDE))
    one, other, out = left[1:9], right[1:9], np.empty((3, lanes.WIDTH))
    least, sixth, below, total = arithmetic(left, right, out)
    expected = [(one * other + one) / other - 3, np.minimum(one, other), np.maximum(one, other)]
    assert np.array_equal(out, expected)
    assert (least, sixth) == (one.min(), one[5])
    assert below == np.packbits(one < other, bitorder="little")[0]
    assert total == pytest.approx(left.sum())


def test_sets_keep_every_bit_even_where_it_spells_nan():
    one, other = np.random.default_rng(1).integers(-(2**63), 2**63, size=(2, lanes.WIDTH))
    one[0], other[0] = 0x7FF0000000000001, 0
    out = np.empty((2, lanes.WIDTH), np.int64)
    assert sets(one, other, out) == (np.unpackbits(one.view(np.uint8)).sum(), True, False)
    assert np.array_equal(out, [one | other, one & ~other])


@pytest.mark.parametrize("skip", range(8))
def test_aligned_arrays_start_on_a_cache_line(skip):
    array = lanes.aligned(np.empty(skip + 20)[skip:])
    assert (array.ctypes.data % 64, len(array)) == (0, 12)


@numba.njit
def of_blocks(left, right, out):
    one, other, row = (
        blocks.load_block(left, 0, 8),
        blocks.load_block(right, 0, 8),
        lanes.load(right, 0),
    )
    blocks.store_block(out, 0, 8, blocks.transposed(one))
    blocks.store_block(out, 64, 8, blocks.convolved_plus(one, row, other))
    blocks.store_block(out, 128, 8, blocks.outer_plus(lanes.load(left, 0), row, other))
    lanes.store(out, 192, blocks.totals(one))
    lanes.store(out, 200, blocks.crossed_plus(one, other, row))
    lanes.store(out, 208, blocks.slanted_sum(one))
    lanes.store(out, 216, lanes.negative_or(lanes.load(left, 0), row))


def test_blocks_act_as_matrices():
    (left, right), out = np.random.default_rng(0).normal(size=(2, 8, 8)), np.empty((28, 8))
    of_blocks(left, right, out)
    convolved = np.transpose([np.convolve(lane, right[0])[:8] for lane in left.T])
    expected = [
        left.T,
        right + convolved,
        right + np.outer(right[0], left[0]),
        left.sum(axis=1),
        right[0] + (left * right[::-1]).sum(axis=0),
        [np.trace(left[::-1], lane - 7) for lane in range(8)],
        np.where(left[0] < 0, left[0], right[0]),
    ]
    assert out == pytest.approx(np.vstack(expected))
