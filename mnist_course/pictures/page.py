"""Finding the page among whatever else is in the picture."""

import cv2
import numpy as np

SURVEY = 400  # the long side of the copy on which the page is looked for
SQUARE = np.ones((25, 25))  # wider than most strokes in that copy


def find_page(small: np.ndarray) -> np.ndarray:
    """True on the paper, in an RGB picture `SURVEY` pixels long. All true if there is no desk.

    With the writing painted out, sharp edges divide the picture into regions. The page is the
    large, pale, central one, with any others that look like the same paper in other light.
    """
    everywhere = np.ones(small.shape[:2], bool)
    ground = np.log(cv2.medianBlur(small, 11) + np.float32(20))
    steps = cv2.morphologyEx(ground, cv2.MORPH_GRADIENT, np.ones((4, 4))).max(axis=2)
    count, regions, stats, middles = cv2.connectedComponentsWithStats(
        (steps < 0.05).view(np.uint8), connectivity=4
    )
    areas = stats[:, cv2.CC_STAT_AREA] / regions.size
    large = [number for number in range(1, count) if areas[number] > 0.03]
    if not large:
        return everywhere
    soft = cv2.GaussianBlur(small.mean(axis=2), (0, 0), 1)  # unrounded: grain is under one level
    detail = np.abs(soft + 20 - np.exp(ground).mean(axis=2))
    colour = {n: np.median(ground[regions == n][::7], axis=0) for n in large}
    grain = {n: np.quantile(detail[regions == n][::7], 0.7) + 0.4 for n in large}

    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)
    marks = cv2.absdiff(grey, cv2.medianBlur(grey, 41)) > 12

    def holds_writing(area: np.ndarray) -> bool:
        return bool(marks[cv2.erode(area, SQUARE) > 0].sum() > 10)

    def promise(number: int) -> float:
        area = _closed(regions == number)
        filled = area.sum() / _hull(area).sum()  # a desk has the page cut out of it
        aside = np.hypot(*(middles[number] / regions.shape[::-1] - 0.5))
        plain = np.log(areas[number] * filled**4 / grain[number])
        written = grain[number] < 1.5 and holds_writing(area)  # a rough desk always seems to
        return plain + colour[number].mean() - 2 * aside + 2.5 * written

    best = max(large, key=promise)
    paper = []
    for number in large:
        shade = colour[number] - colour[best]
        shadow = np.ptp(shade) < 0.2 and abs(shade.mean()) < 1.1
        if np.abs(shade).max() < 0.06 or (shadow and grain[number] < 1.5 * grain[best]):
            paper.append(number)
    solid = _closed(np.isin(regions, paper))
    page = _hull(solid)
    # A bold digit is a region too, but it is hollow, or else small, blank and on a plain ground.
    rough_desk = not page.all() and np.median(detail[~page]) > 1.5 * grain[best]
    plausible = rough_desk or page.mean() > 0.4 or holds_writing(solid)
    return page if plausible and solid.sum() > 0.92 * page.sum() else everywhere


def _closed(mask: np.ndarray) -> np.ndarray:
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_CLOSE, SQUARE)


def _hull(mask: np.ndarray) -> np.ndarray:
    outline = cv2.convexHull(cv2.findNonZero(mask))
    return cv2.fillConvexPoly(np.zeros(mask.shape, np.uint8), outline, (1,)) > 0
