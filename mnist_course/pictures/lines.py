"""Rubbing out the lines of ruled and squared paper."""

import numpy as np
from scipy import ndimage

STEP = 3  # a line may climb or fall by one pixel in every three: 18 degrees


def remove_lines(ink: np.ndarray) -> np.ndarray:
    """The ink without the long, thin lines that cross it, even if tilted or gently bent."""
    long_side = max(ink.shape)
    thickness = int(np.clip(long_side // 60, 5, 13)) | 1
    ridges, lengths = zip(*(_follow(view, thickness) for view in (ink, ink.T)), strict=True)
    counts = [ndimage.label(length[len(length) // 2] > 0.45 * long_side)[1] for length in lengths]
    if counts[0] == 0 and counts[1] <= 3:  # a few upright lines, and no others, are 1s
        return ink
    rubbed = np.nan_to_num(ink)
    for view, ridge, length, count in zip([rubbed, rubbed.T], ridges, lengths, counts, strict=True):
        # One long stroke is a line only if it runs from edge to edge. In company, less will do.
        width = view.shape[1]
        needed = (0.85 if count >= 3 else 0.95) * width
        if max(counts) >= 7:
            needed = 0.45 * long_side if count >= 5 else 0.65 * width
        # A stroke that branches off a line shares some of its length, but not all.
        rival = ndimage.maximum_filter1d(length, 5 * thickness)
        shade = _shades(ridge, length >= np.maximum(needed, 0.9 * rival), thickness)
        view -= 1.3 * np.repeat(shade, STEP, axis=0)[:width].T
    left, gone = rubbed[rubbed > 0.07], ink[(ink > 0.07) & (rubbed < 0)]
    if left.size < 0.02 * gone.size and left.max(initial=0) < np.percentile(gone, 99):
        return ink * 0  # only scraps are left, and none is darker than the lines
    # Where a stroke crossed a line, or ran along one, give its ink back.
    kept = np.where(rubbed > 0.05, np.nan_to_num(ink), np.maximum(rubbed, 0))
    return np.minimum(ink, ndimage.grey_closing(kept, thickness))


def _follow(ink: np.ndarray, thickness: int) -> tuple[np.ndarray, np.ndarray]:
    """The thin ink that runs across, and the length of the longest path through each point.

    Both come in strips: row n of each array stands for `STEP` columns of the picture.
    """
    padded = np.pad(ink, ((0, 0), (0, -ink.shape[1] % STEP)), mode="edge")
    strips = np.mean([padded[:, start::STEP] for start in range(STEP)], axis=0).T.copy()
    ridge = ndimage.white_tophat(np.nan_to_num(strips), (1, thickness))
    ridge[np.isnan(strips)] = np.nan
    # A path goes on freely under a stroke and beyond the paper, and is forgiven a short gap.
    free = np.pad(~(ridge < 0.025) | (strips > 0.2), ((0, 0), (1, 1)), constant_values=True)
    gains = np.where(free, np.int32(STEP), np.int32(-20 * STEP))
    total = -gains
    for order in slice(None), slice(None, None, -1):
        run = np.zeros(free.shape[1] + 2, np.int32)
        for gain, row in zip(gains[order], total[order], strict=True):
            best = np.maximum(np.maximum(run[:-2], run[2:]), run[1:-1])
            run[1:-1] = np.maximum(best + gain, 0)
            row += run[1:-1]
    return ridge, (total * free)[:, 1:-1]


def _shades(ridge: np.ndarray, on_line: np.ndarray, thickness: int) -> np.ndarray:
    """Each line painted in its own usual shade, so that only darker ink will outlast it."""
    on_line &= ~np.isnan(ridge)
    lines, _ = ndimage.label(ndimage.maximum_filter(on_line, 3))
    darkest = ndimage.maximum_filter1d(np.nan_to_num(ridge), thickness)
    shades = np.zeros_like(darkest)
    for line, box in enumerate(ndimage.find_objects(lines), 1):
        inside = lines[box] == line
        along = np.where(inside & on_line[box], darkest[box], np.inf).min(axis=1)
        shades[box][inside] = np.percentile(along[np.isfinite(along)], 35)
    return shades
