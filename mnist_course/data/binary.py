"""The two formats that are a header and then raw values: IDX and NumPy's .npy."""

import math
import struct
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from ..errors import DataError
from .files import AGAIN, CHUNK, check_size, on_disk

IDX_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


def read_idx(path: str | Path) -> np.ndarray:
    """Read any IDX file, compressed with gzip or not.

    Args:
        path: The file. Its name does not matter.

    Returns:
        The values exactly as stored, with the shape and type that the header gives.

    Raises:
        DataError: The file is missing, damaged, too large or not IDX.
    """
    with on_disk(Path(path).expanduser(), "").open() as stream:
        return parse_idx(stream)


def parse_idx(stream: Any) -> np.ndarray:
    """Two zero bytes, a type, a count of dimensions, their sizes, and then the values."""
    magic = stream.read(4)
    if magic[:2] == b"PK":
        raise DataError("is a zip, not an IDX file. Unzip it, or pass it to `load`.")
    if len(magic) < 4 or magic[:2] != b"\0\0" or magic[2] not in IDX_TYPES:
        raise DataError(
            f"is not an IDX file: it begins {magic.hex(' ')}, where MNIST's images begin "
            f"00 00 08 03. {AGAIN}"
        )
    sizes = stream.read(4 * magic[3])
    if len(sizes) < 4 * magic[3]:
        raise DataError(f"is cut short inside its header. {AGAIN}")
    shape = struct.unpack(f">{magic[3]}I", sizes)
    return read_values(stream, np.dtype(IDX_TYPES[magic[2]]), shape)


def parse_npy(stream: Any) -> np.ndarray:
    """One array of a .npz. Unlike `np.load`, this checks the size before it allocates."""
    npy = np.lib.format
    short = npy.read_magic(stream) == (1, 0)
    try:
        header = npy.read_array_header_1_0(stream) if short else npy.read_array_header_2_0(stream)
    except SyntaxError, TokenError, TypeError:
        raise DataError(f"has a damaged header. {AGAIN}") from None
    shape, by_column, dtype = header
    if dtype.kind not in "biufSU":
        raise DataError(
            f"holds values of type {dtype}, not plain numbers. Objects are pickled, and a pickle "
            "can run code. Save the array again after `.astype('uint8')`."
        )
    if by_column:
        return read_values(stream, dtype, shape[::-1]).T
    return read_values(stream, dtype, shape)


def read_values(stream: Any, dtype: np.dtype, shape: tuple[int, ...]) -> np.ndarray:
    """The rest of a stream, which must fill `shape` exactly, in this machine's byte order."""
    size = math.prod(shape) * dtype.itemsize
    check_size(size)
    buffer, filled = np.empty(size, np.uint8), 0
    # Unpacking straight into the array, a piece at a time, saves a second copy of it.
    while filled < size and (count := stream.readinto(buffer[filled : filled + CHUNK].data)):
        filled += count
    if filled < size:
        raise DataError(f"is cut short: it has {filled:,} of its {size:,} bytes of data. {AGAIN}")
    if stream.read(1):
        raise DataError(f"is longer than the {size:,} bytes that its header promises. {AGAIN}")
    values = buffer.view(dtype).reshape(shape)
    return values if dtype.isnative else values.byteswap(inplace=True).view(dtype.newbyteorder())
