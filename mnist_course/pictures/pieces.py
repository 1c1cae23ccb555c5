"""Connected pieces of ink, and the ways to join and cut them that might give a digit."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from ..errors import DataError

MAX_PIECES = 5_000
FAINTEST = 0.08  # a piece must take at least this share of the paper's light somewhere
Group = frozenset[int]  # the numbers of some pieces
Gaps = list[tuple[float, int, int]]  # a gap in pixels, and the numbers of the pieces on each side


@dataclass(frozen=True, eq=False, repr=False)
class Piece:
    """Some ink (uint8, 255 for a firm stroke), its place, and how dark it really is (0 to 1)."""

    ink: np.ndarray
    left: int
    top: int
    darkness: float

    @property
    def box(self) -> tuple[int, int, int, int]:
        return self.left, self.top, self.left + self.ink.shape[1], self.top + self.ink.shape[0]

    @property
    def size(self) -> int:
        return max(self.ink.shape)

    @cached_property
    def points(self) -> np.ndarray:
        """The (x, y) of each pixel on the picture."""
        return cv2.findNonZero(self.ink).reshape(-1, 2) + (self.left, self.top)

    def only(self, mask: np.ndarray) -> Piece:
        """The part of the piece under `mask`."""
        ink = self.ink * mask
        x, y, width, height = cv2.boundingRect(ink)
        return Piece(ink[y : y + height, x : x + width], self.left + x, self.top + y, self.darkness)


def find_pieces(ink: np.ndarray) -> tuple[list[Piece], np.ndarray]:
    """The pieces, and a picture of them all. Faint strokes are brought up to the rest."""
    ink = (np.fmax(ink, 0).clip(0, 1) * 255).astype(np.uint8, order="C")
    step = max(ink.shape) // 60 + 1
    near = cv2.dilate(ink, np.ones((7, 7)))
    around = cv2.dilate(cv2.dilate(ink, np.ones((step, step)))[::step, ::step], np.ones((5, 5)))
    around = cv2.resize(around, ink.shape[::-1])
    level = cv2.divide(ink, cv2.max(near, around // 2), scale=255) * (ink > 9)
    level *= level > 90
    _, labels, stats, _ = cv2.connectedComponentsWithStats(level)
    pieces = []
    for number in np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] >= 5) + 1:
        left, top, width, height = stats[number, :4].tolist()
        place = np.s_[top : top + height, left : left + width]
        mask = labels[place] == number
        shades = np.sort(ink[place][mask]) / 255
        if shades[-1] > FAINTEST:
            pieces.append(Piece(level[place] * mask, left, top, shades[len(shades) * 3 // 4]))
        if len(pieces) > MAX_PIECES:
            raise DataError(f"it has over {MAX_PIECES:,} separate marks. Crop it to the digits.")
    return pieces, _pasted(pieces, 0, 0, ink.shape)


def joined(pieces: list[Piece]) -> Piece:
    """Several pieces as one."""
    if len(pieces) == 1:
        return pieces[0]
    boxes = np.array([piece.box for piece in pieces])
    (left, top), (right, bottom) = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    darkness = np.average([p.darkness for p in pieces], weights=[len(p.points) for p in pieces])
    ink = _pasted(pieces, left, top, (bottom - top, right - left))
    return Piece(ink, int(left), int(top), float(darkness))


def _pasted(pieces: Iterable[Piece], left: int, top: int, shape: tuple[int, ...]) -> np.ndarray:
    page = np.zeros(shape, np.uint8)
    for piece in pieces:
        height, width = piece.ink.shape
        page[piece.top - top :, piece.left - left :][:height, :width] |= piece.ink
    return page


def neighbours(pieces: list[Piece]) -> Gaps:
    """The gaps between pieces that could share a digit, narrowest first."""
    boxes, sizes = np.array([p.box for p in pieces]), np.array([p.size for p in pieces])
    samples = [piece.points[:: len(piece.points) // 120 + 1] for piece in pieces]
    pairs = {}
    for a, box in enumerate(boxes):
        apart = np.hypot(*np.maximum(boxes[:, :2] - box[2:], box[:2] - boxes[:, 2:]).clip(0).T)
        reach = 0.5 * np.maximum(sizes, sizes[a]) + 2
        near = np.flatnonzero(apart < reach)
        for b in near[np.argsort(apart[near], kind="stable")[:7]].tolist():
            if a != b and (gap := cdist(samples[a], samples[b]).min()) < reach[b]:
                pairs[min(a, b), max(a, b)] = gap
    return sorted((gap, a, b) for (a, b), gap in pairs.items())


def clusters(pieces: list[Piece], gaps: Gaps) -> list[Group]:
    """Each piece, and each group that forms as the gaps are closed from the narrowest up."""
    owners = [frozenset([number]) for number in range(len(pieces))]
    groups, boxes = list(owners), np.array([piece.box for piece in pieces])
    for _, a, b in gaps:
        group = owners[a] | owners[b]
        if owners[a] is not owners[b] and len(group) <= 24:
            width, height = np.ptp(boxes[list(group)].reshape(-1, 2), axis=0)
            if width < 2 * height and height < 5 * max(pieces[number].size for number in group):
                groups.append(group)
            for number in group:
                owners[number] = group
    return groups


def cuts(piece: Piece) -> list[tuple[Piece, Piece]]:
    """The piece in two, in the ways that cross least ink: straight, or following the strokes."""
    height, width = piece.ink.shape
    y, x = np.ogrid[:height, :width]
    ways = [(_along_strokes(piece.ink), 12), (x + 0.05 * y, 4), (x + 0.35 * y, 4)]
    if height > 1.3 * width:
        ways.append((y + 0 * x, 4))
    halves = []
    for way, most in ways:
        crossed, places = np.histogram(way[piece.ink > 0], 30)
        shares = np.cumsum(crossed) / crossed.sum()
        tried: list[float] = []
        for n in np.argsort(crossed[:-1] + crossed[1:], kind="stable"):
            new = all(abs(shares[n] - share) > 0.4 / most for share in tried)
            if new and 0.12 < shares[n] < 0.88 and len(tried) < most:
                tried.append(shares[n])
                before = way < places[n + 1]
                halves.append((piece.only(before), piece.only(~before)))
    return halves


def _along_strokes(ink: np.ndarray) -> np.ndarray:
    """How much further each pixel is from the ink's left end than its right, going by the ink.

    A stroke that branches off has one value all along. So a 7's bar stays with the 7, even where
    it overhangs the next digit and no straight cut could pass between them.
    """
    step = max(ink.shape) // 100 + 1
    y, x = np.array(np.nonzero(ink)) // step
    strokes = np.zeros((y.max() + 1, x.max() + 1), np.uint8)
    strokes[y, x] = 1
    further = np.zeros(strokes.shape, np.int32)
    for sign in (1, -1):
        reached, end, count = np.zeros_like(strokes), np.argmin(sign * (x + 0.15 * y)), 0
        reached[y[end], x[end]] = 1
        while count != (count := cv2.countNonZero(reached)):
            further -= sign * reached.astype(np.int32)
            reached = cv2.dilate(reached, np.ones((3, 3))) & strokes
    return further.repeat(step, 0).repeat(step, 1)[: len(ink), : ink.shape[1]]
