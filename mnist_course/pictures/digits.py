"""Gathering ink into digits, and digits into rows."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from ..errors import DataError

MAX_PIECES = 5_000
NO_INK = "no ink was found. Write larger or darker, on plainer paper, and fill more of the frame."


@dataclass(frozen=True, eq=False, repr=False)
class Mark:
    """One digit: its `box` on the picture (left, top, right, bottom) and its `ink`, 0 to 1."""

    box: tuple[int, int, int, int]
    ink: np.ndarray


def find_digits(ink: np.ndarray) -> list[Mark]:
    """The digits in a map of ink, in reading order, each cut out and set upright."""
    pieces, size = _writing(_pieces(ink), ink)
    digits = []
    for points in _join(pieces, size):
        height, width = _span(points)
        dash = height < 0.6 * size and width > 3.5 * height
        if height >= max(0.35 * size, 8) and _is_stroke(points) and not dash:
            digits.append(points)
    if not digits:
        raise DataError(NO_INK)
    rows, tilt = _rows(np.array([(d.min(0) + d.max(0)) / 2 for d in digits]), size)
    for row_number, row in enumerate(rows, 1):
        for place, index in enumerate(row, 1):
            height, width = _span(digits[index])
            if width > max(2.2 * height, 1.6 * size):
                raise DataError(
                    f"mark {place} in row {row_number} is too wide to be one digit. "
                    "Leave gaps between digits, and crop away anything else."
                )
    return [_cut_out(ink, digits[index], tilt) for row in rows for index in row]


def _span(points: np.ndarray) -> np.ndarray:
    """The height and width of a piece of ink, which is an array of (row, column) points."""
    return np.ptp(points, axis=0) + 1


def _is_stroke(points: np.ndarray) -> bool:
    """False for a dot, a blot or a slab: ink packed almost as closely as in a disc."""
    height, width = _span(points)
    slab = len(points) > 0.85 * height * width and height < 2 * width < 8 * height
    return bool(2 * np.pi * points.var(axis=0).sum() > 1.15 * len(points) and not slab)


def _pieces(ink: np.ndarray) -> list[np.ndarray]:
    """The connected pieces of ink, without those much fainter than the pen."""
    clear = ink[ink > 0.07]
    pen = np.percentile(clear, 80) if clear.size else 0
    if pen < 0.115:
        raise DataError(NO_INK)
    labels, _ = ndimage.label(ink > max(0.25 * pen, 0.04), np.ones((3, 3)))
    labels[np.bincount(labels.ravel())[labels] < 6] = 0
    found = ndimage.value_indices(labels, ignore_value=0).values()
    pieces = [np.column_stack(at) for at in found if ink[at].max() > max(0.4 * pen, 0.1)]
    if len(pieces) > MAX_PIECES:
        raise DataError(f"it has over {MAX_PIECES:,} separate marks. Crop it to the digits.")
    return pieces


def _writing(pieces: list[np.ndarray], ink: np.ndarray) -> tuple[list[np.ndarray], float]:
    """The pieces that are not dirt, frames or clutter, and a typical digit's height."""
    strokes = np.array([_is_stroke(piece) for piece in pieces])
    if not strokes.any():
        raise DataError(NO_INK)
    first, last = np.array([(piece.min(axis=0), piece.max(axis=0)) for piece in pieces]).swapaxes(
        0, 1
    )
    heights, longest = (last - first + 1)[:, 0], (last - first + 1).max(axis=1)
    keep = np.ones(len(pieces), bool)
    for large in np.flatnonzero(longest > 0.3 * max(ink.shape)):  # a table, or the paper's outline
        within = strokes & ((first > first[large]) & (last < last[large])).all(axis=1)
        keep[large] = heights[within].sum() < 0.7 * heights[large]
    surroundings = np.hstack([np.maximum(first - 2, 0), last + 3])
    by_desk = np.array([np.isnan(ink[a:c, b:d]).any() for a, b, c, d in surroundings])
    at_edge = by_desk | ((first < 2) | (last + 3 > ink.shape)).any(axis=1)
    # Specks are many but short, and what comes in from the edge is seldom writing.
    votes = keep * strokes * heights**1.5 * np.where(at_edge, 0.03, 1)
    size = float(np.quantile(heights, 0.5, weights=votes, method="inverted_cdf"))
    keep &= ~(at_edge & ((longest > 2 * size) | (longest < 0.3 * size)))
    keep &= longest > np.where(strokes, 0.1, 0.2) * size
    # What touches the desk is writing only if it is as tall as the rest, and no heavier.
    weights = np.array([len(piece) for piece in pieces]) / longest
    heaviest = weights[keep & strokes & ~by_desk].max(initial=0)
    keep &= ~by_desk | ((heights > 0.6 * size) & (weights < 1.3 * heaviest))
    return [piece for piece, kept in zip(pieces, keep, strict=True) if kept], size


def _join(pieces: list[np.ndarray], size: float) -> list[np.ndarray]:
    """Join pieces into digits, nearest first: a 5 and its bar, or the halves of a broken 0."""
    if len(pieces) < 2:
        return pieces
    trees = [KDTree(piece[:: len(piece) // 300 + 1]) for piece in pieces]
    near = KDTree([piece.mean(axis=0) for piece in pieces]).query_pairs(1.3 * size)
    gaps = sorted((trees[a].query(trees[b].data)[0].min() / size, a, b) for a, b in near)
    nearest = np.ones(len(pieces))
    for gap, a, b in reversed(gaps):
        nearest[[a, b]] = gap
    close = float(np.clip(0.35 * np.median(nearest), 0.07, 0.2))  # well under the usual spacing
    digits, owner = dict(enumerate(pieces)), np.arange(len(pieces))
    tallest = (2.3 if len(pieces) <= 3 else 1.5) * size  # alone, `size` may be half a digit
    for gap, a, b in gaps:
        a, b = owner[a], owner[b]
        if a == b or gap > 0.4:
            continue
        both = np.concatenate([digits[a], digits[b]])
        height, width = _span(both)
        short, tall = sorted([_span(digits[a])[0], _span(digits[b])[0]])
        overlap = _span(digits[a])[1] + _span(digits[b])[1] - width
        reach = close  # two tall pieces side by side are two digits, unless they all but touch
        if short < 0.45 * height:
            reach = 0.4
        elif short < 0.68 * height:
            reach = 0.25
        elif overlap > 0.1 * size:
            reach = 0.2
        if (
            gap < reach
            and height < max(tallest, 1.2 * tall)
            and width < max(height, size) * (1.2 + reach)
        ):
            digits[a] = both
            del digits[b]
            owner[owner == b] = a
    return list(digits.values())


def _rows(centres: np.ndarray, size: float) -> tuple[list[list[int]], float]:
    """The digits' numbers row by row, and the rows' tilt in degrees."""
    y, x = centres.T / size
    # Seen along the rows, the digits hide behind one another and cover the least height.
    angles = np.radians(sorted(np.arange(-20, 20.1, 0.5), key=abs))
    levels = np.outer(np.cos(angles), y) - np.outer(np.sin(angles), x)
    cover = np.minimum(np.diff(np.sort(levels)), 0.8).sum(axis=1) + np.abs(angles)
    level = levels[cover.argmin()]
    rows: list[list[int]] = []
    for index in np.argsort(x):
        offsets = [abs(level[index] - level[row[-2:]].mean()) for row in rows]
        if offsets and min(offsets) < 0.7:
            rows[np.argmin(offsets)].append(index)
        else:
            rows.append([index])
    rows.sort(key=lambda row: level[row].mean())
    return rows, np.degrees(angles[cover.argmin()]) if max(map(len, rows)) >= 4 else 0


def _cut_out(ink: np.ndarray, points: np.ndarray, tilt: float) -> Mark:
    (top, left), values = points.min(axis=0), ink[tuple(points.T)]
    patch = np.zeros(_span(points), np.float32)
    patch[tuple((points - (top, left)).T)] = np.minimum(values / np.percentile(values, 70), 1)
    box = (int(left), int(top), int(left + patch.shape[1]), int(top + patch.shape[0]))
    return Mark(box, ndimage.rotate(patch, tilt, order=1) if abs(tilt) > 3 else patch)
