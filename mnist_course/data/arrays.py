"""Images and labels as people store them, brought to the one form that the course uses."""

from typing import Any

import numpy as np

from ..errors import DataError

MAX_CLASSES = 10_000


def as_array(values: Any) -> np.ndarray:
    """An array from anything like one: a list, a tensor or a data frame's column."""
    try:
        array = np.asarray(values)
        return np.array(array.tolist()) if array.dtype == object else array
    except ValueError:
        raise DataError("has entries of different sizes. Make every image 28 × 28.") from None


def squared(array: np.ndarray) -> np.ndarray:
    """Images with their values untouched: N × 28 × 28 if they were flat or had one channel."""
    if array.shape == (0,):
        return np.zeros((0, 28, 28), np.uint8)
    if [n for n in array.shape[1:] if n != 1] in ([28, 28], [784]):
        array = array.reshape(len(array), 28, 28)
    if array.ndim < 2 or array.shape == (28, 28) or array.dtype.kind not in "biuf":
        raise DataError(
            f"should hold the pixels of N images, but has the shape {array.shape} and the type "
            f"{array.dtype}. Give the images before the labels, and put a single image in a list."
        )
    return array


def is_words(array: np.ndarray) -> bool:
    return array.dtype.kind in "SU" and not np.strings.isdigit(array).all()


def as_images(array: np.ndarray) -> np.ndarray:
    """uint8, N × 28 × 28, from square or flat images with pixels from 0 to 1 or 0 to 255."""
    shape = tuple(size for size in array.shape[1:] if size != 1)
    if shape not in ((28, 28), (784,)):
        if len(shape) < 2 and array.shape[1:] < (64,):
            raise DataError(
                f"should hold images, but its shape {array.shape} is that of labels. "
                "Check whether two files have swapped names."
            )
        raise DataError(
            f"holds images of shape {' × '.join(map(str, shape))}, not 28 × 28. "
            "Make them grey and resize them first."
        )
    if not len(array) or array.dtype.kind not in "biuf":
        raise DataError("holds no pixels that are numbers. Save it again with its images.")
    peaks = array.max(axis=tuple(range(1, array.ndim)))
    low, high = (0 if array.dtype.kind in "bu" else array.min()), peaks.max()
    if not 0 <= low <= high <= 255:  # NaN fails this too
        row, *_ = where = np.unravel_index(np.argmin((array >= 0) & (array <= 255)), array.shape)
        raise DataError(
            f"has a pixel of {array[where]:g} in image {row + 1:,}. Pixels must run from 0 to 255 "
            "or from 0 to 1: correct it, or save the images as they were before any scaling."
        )
    if high < 1.001:  # allowing for rounding errors
        array = array * np.uint8(255)
    elif high < 32:
        raise DataError(
            f"has {high:g} as its largest pixel, so its scale is neither 0 to 1 nor 0 to 255. "
            "Rescale it to one of those."
        )
    elif (faint := (peaks > 0) & (peaks < 1.001)).any():
        raise DataError(
            f"mixes two scales: the pixels of {faint.sum():,} image(s), such as image "
            f"{faint.argmax() + 1:,}, run from 0 to 1, and those of the rest from 0 to 255. "
            "Bring them all to one scale."
        )
    if array.dtype.kind == "f":
        array = np.rint(array)
    return np.ascontiguousarray(array, np.uint8).reshape(-1, 28, 28)


def as_labels(array: np.ndarray) -> np.ndarray:
    """int64, N, from a list, a column, one-hot rows or QMNIST's eight columns."""
    if not array.ndim:
        raise DataError("is a single value. Give a list, with a label for each image.")
    if array.ndim > 2 or array.shape[1:] == (784,):
        raise DataError(
            f"should hold labels, but its shape {array.shape} is that of images. "
            "Check whether two files have swapped names."
        )
    if is_words(array) or array.dtype.kind not in "biufSU":
        raise DataError("has words for labels. Number the classes from 0.")
    values: np.ndarray = array.astype(np.float64)
    if values.ndim == 2:
        width = values.shape[1]
        if width > 1 and np.isin(values, (0, 1)).all() and (values.sum(axis=1) == 1).all():
            values = values.argmax(axis=1)
        elif width == 1 or (width == 8 and array.dtype == np.int32):
            values = values[:, 0]
        else:
            raise DataError(
                f"has {width} columns of labels that are not one-hot. Save one label an image."
            )
    good = (values >= 0) & (values < MAX_CLASSES) & (values == np.floor(values))
    if not good.all():
        raise DataError(
            f"has the label {values[good.argmin()]:g} for image {good.argmin() + 1:,}. "
            f"Make labels whole numbers from 0 to {MAX_CLASSES - 1:,}."
        )
    return values.astype(np.int64)
