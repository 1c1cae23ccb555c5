"""The IDX parser: every type comes back exactly, and damage never passes for data."""

import gzip
import lzma
import math
import struct
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from mnist_course import DataError, read_idx

CODES = {"uint8": 8, "int8": 9, "int16": 11, "int32": 12, "float32": 13, "float64": 14}
SHAPES = hnp.array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=4)
ARRAYS = hnp.arrays(st.sampled_from(list(CODES)), SHAPES)
seeded = settings(derandomize=True, database=None, deadline=None)


def idx(array):
    sizes = b"".join(size.to_bytes(4, "big") for size in array.shape)
    values = array.astype(array.dtype.newbyteorder(">")).tobytes()
    return bytes([0, 0, CODES[array.dtype.name], array.ndim]) + sizes + values


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("idx") / "sample"

    def read(content):
        path.write_bytes(content)
        return read_idx(path)

    return read


def test_values_are_big_endian_and_the_last_index_is_fastest(read):
    content = bytes.fromhex("00000b02 00000002 00000002 0001 0100 ffff 8000")
    assert read(content).tolist() == [[1, 256], [-1, -32768]]


@pytest.mark.parametrize("dtype", CODES)
@settings(seeded, max_examples=25)
@given(data=st.data(), pack=st.sampled_from([bytes, gzip.compress]))
def test_round_trip(read, dtype, data, pack):
    array = data.draw(hnp.arrays(dtype, SHAPES))
    back = read(pack(idx(array)))
    np.testing.assert_array_equal(back, array, strict=True)
    assert back.flags.writeable


@settings(seeded, max_examples=300)
@given(ARRAYS, st.lists(st.tuples(st.integers(0, 23), st.integers(0, 255)), min_size=1))
def test_damaged_bytes_give_an_error_or_what_they_now_say(read, array, damage):
    content = bytearray(idx(array))
    for place, byte in damage:
        content[place % len(content)] = byte
    try:
        back = read(content)
    except DataError as error:
        assert "sample" in str(error)
    else:
        assert idx(back) == content


@settings(seeded, max_examples=200)
@given(ARRAYS, st.integers(0, 999), st.integers(1, 255))
def test_a_damaged_archive_never_gives_other_values(read, array, place, flip):
    content = bytearray(gzip.compress(idx(array), mtime=0))
    content[place % len(content)] ^= flip
    try:
        back = read(content)
    except DataError as error:
        assert "sample" in str(error)
    else:
        assert idx(back) == idx(array)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress])
def test_every_cut_is_refused(read, pack):
    array = np.arange(12, dtype="int16").reshape(3, 4)
    content = pack(idx(array))
    assert read(content).tolist() == array.tolist()
    for length in range(len(content)):
        with pytest.raises(DataError):
            read(content[:length])


def test_spare_bytes_are_refused(read):
    with pytest.raises(DataError, match="longer than the 3 bytes"):
        read(idx(np.zeros(3, "uint8")) + b"\0")


@pytest.mark.parametrize("shape", [(2_551_021, 28, 28), (2**32 - 1,) * 3])
def test_a_header_past_the_limit_is_refused_without_allocating(read, shape):
    tracemalloc.start()
    try:
        with pytest.raises(DataError, match=f"{math.prod(shape):,} bytes.*limit of 2,000,000,000"):
            read(struct.pack(">4B3I", 0, 0, 8, 3, *shape))
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(DataError, match="absent cannot be opened"):
        read_idx(tmp_path / "absent")
