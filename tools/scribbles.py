"""Generated scraps of writing, in which the owner of every pixel is known. For train_judge.py."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from mnist_course.data import load
from mnist_course.hands import european
from mnist_course.pictures.examples import middle_line

Rng = np.random.Generator
Glyph = tuple[int, np.ndarray]  # a label, and the (x, y) points of its ink, 1 unit tall
LETTER = 10  # the label of all letters, which are marks as digits are

# Forms that MNIST lacks. Each is a list of strokes, and a stroke is x, y, x, y, ... from 0 to 10.
FORMS = [
    (1, [[0, 7, 4, 0, 4, 10]]),
    (1, [[0, 9, 5, 0, 6, 10]]),
    (1, [[1, 3, 4, 0, 4, 10], [1, 10, 7, 10]]),
    (2, [[0, 0, 6, 0, 0, 10, 7, 10]]),
    (3, [[0, 0, 6, 0, 2, 4, 6, 5, 6, 8, 3, 10, 0, 9]]),
    (4, [[2, 0, 0, 6, 4, 6], [6, 1, 5, 10]]),
    (4, [[4, 0, 0, 7, 7, 7], [5, 4, 4, 10]]),
    (4, [[1, 0, 0, 6, 5, 6, 5, 10]]),
    (4, [[5, 0, 0, 7, 8, 7], [5, 0, 5, 10]]),
    (5, [[1, 0, 0, 4, 4, 4, 6, 6, 5, 9, 2, 10, 0, 9], [3, 0, 8, 0]]),
    (7, [[0, 3, 0, 0, 6, 0, 3, 10], [1, 5, 7, 5]]),
    (7, [[0, 0, 7, 0], [6, 2, 3, 10], [2, 6, 7, 6]]),
    (7, [[0, 0, 6, 0, 5, 10]]),
    (9, [[5, 0, 2, 0, 0, 2, 1, 4, 4, 4], [6, 0, 6, 7, 4, 10, 0, 9]]),
]


def alphabet(count: int, rng: Rng) -> list[Glyph]:
    """The pen's path in `count` of MNIST's training digits, and in other forms and letters."""
    digits = load().train[:count]
    digits = digits + european(digits[: count // 2])
    masks = [(n, middle_line(x, 84)) for n, x in zip(digits.labels, digits.images, strict=True)]
    for _ in range(count // 6):
        label, strokes = FORMS[rng.integers(len(FORMS))]
        page = np.zeros((100, 100), np.uint8)
        for stroke in strokes:
            points = np.reshape(stroke, (-1, 2)) + rng.normal(0, 0.45, (len(stroke) // 2, 2))
            cv2.polylines(page, [(6 * points + 20).astype(np.int32)], False, (1,))
        masks.append((label, page > 0))
    for character in "0123456789ABCDEFGHKMNPRSTUVWXYZ":
        picture = Image.new("L", (84, 84))
        ImageDraw.Draw(picture).text((42, 42), character, 255, ImageFont.load_default(76), "mm")
        path = middle_line(np.asarray(picture), 84)
        masks += [(int(character) if character.isdigit() else LETTER, path)] * (count // 700)
    paths = [(label, np.argwhere(mask)[:, ::-1]) for label, mask in masks if mask.sum() > 25]
    return [(n, (p - (p.min(0) + p.max(0)) / 2) / np.ptp(p, axis=0).max()) for n, p in paths]


def scrap(glyphs: list[Glyph], rng: Rng) -> tuple[np.ndarray, np.ndarray, list[int]]:
    """Ink from 0 to 1, the number of the digit that owns each pixel (or −1), and their labels."""
    size = rng.uniform(16, 56)
    pen = max(1.2, size * np.exp(rng.uniform(np.log(0.025), np.log(0.19))))
    rows, columns = [(1, 1), (1, 2), (1, 4), (2, 3), (3, 3)][rng.integers(5)]
    ink = np.zeros((int(size * (2 * rows + 1.5)), int(size * (2 * columns + 1.5))), np.float32)
    owners = np.full(ink.shape, -1)
    labels: list[int] = []
    spacing, leading = rng.choice([0.0, 0.1, 0.2, 0.4, 0.7]), rng.uniform(1.05, 1.8)
    slant, tilt, worn = rng.normal(0.05, 0.18), rng.normal(0, 0.12), rng.choice([0.1, 0.2, 0.8])
    snug = spacing < 0.15 and rng.random() < 0.6
    for row in range(rows):
        before = np.array([[0.7 * size, -size]])  # the points of the digit to the left
        for _ in range(columns):
            label, points = glyphs[rng.integers(len(glyphs))]
            points = _lifted(points, label, pen / size, rng) if rng.random() < worn else points
            turn = tilt + rng.normal(0, 0.07)
            shape = np.array([[rng.uniform(0.65, 1.2), turn], [-turn - slant, 1]])
            points = points @ shape * size * (rng.uniform(0.8, 1.1) if rng.random() < 0.93 else 0.5)
            gap = pen + size * max(spacing + rng.normal(0, 0.09), -0.15)
            down = size * (1.2 + row * leading + rng.normal(0, 0.09))
            points = points + (before[:, 0].max() + gap - points[:, 0].min(), down)
            if snug:
                points = _slid(points, before, pen * rng.uniform(0.3, 1) + max(gap - pen, 0))
            before, stroke = points, _traced(points, pen, ink.shape)
            owners[stroke > np.maximum(ink, 0)] = len(labels)
            ink = np.maximum(ink, stroke)
            labels.append(label)
    if rng.random() < 0.5:  # the pen's pressure varies, and pencil is grainy
        ink *= (1 + rng.uniform(0, 0.35) * _noise(ink.shape, size / 4, size / 4, rng)).clip(0, 1)
        ink *= (1 + rng.uniform(0, 0.3) * _noise(ink.shape, 2, 2, rng)).clip(0, 1)
    if rng.random() < 0.08:  # there is only dirt
        ink[:], owners[:] = 0, -1
    owners = cv2.dilate(owners.astype(np.int16), np.ones((3, 3))) * (owners < 0) + owners.clip(0)
    for _ in range(rng.choice([0, 0, 1, 2, 3]) + (not ink.any())):
        ink = np.maximum(ink, rng.uniform(0.3, 1) * _dirt(ink.shape, size, pen, rng))
    blurred = cv2.GaussianBlur(ink.astype(np.float32), (0, 0), rng.uniform(0.5, 0.8 + size / 70))
    return blurred * rng.uniform(0.4, 0.9), owners, labels


def _lifted(points: np.ndarray, label: int, pen: float, rng: Rng) -> np.ndarray:
    """The pen leaves the paper: a 5's bar flies off, a line is rubbed out, or there are gaps."""
    if label == 5 and rng.random() < 0.6:
        bar = points[:, 1] < points[:, 1].min() + rng.uniform(0.12, 0.25)
        return points + bar[:, None] * rng.uniform((0, -0.12 - pen), (0.2 + pen, 0))
    for _ in range(rng.integers(1, 4)):
        away = np.abs(points - rng.choice(points))
        away = away[:, rng.integers(2)] * 1.5 if rng.random() < 0.3 else np.hypot(*away.T)
        kept = away > pen / 2 + rng.uniform(0.02, 0.1)
        points = points[kept] if kept.mean() > 0.7 else points
    return points


def _slid(points: np.ndarray, before: np.ndarray, gap: float) -> np.ndarray:
    """The points moved sideways until they are `gap` from those `before`, under any overhang."""
    across, down = (before[:, None] - points).T
    level = np.abs(down) < gap
    moves = across[level] + np.sqrt(gap**2 - down[level] ** 2)
    return points + (moves.max(), 0) if level.any() else points


def _traced(points: np.ndarray, pen: float, shape: tuple[int, ...]) -> np.ndarray:
    paper = np.ones(shape, np.uint8)
    x, y = points.round().astype(int).T
    inside = (x >= 0) & (y >= 0) & (x < shape[1]) & (y < shape[0])
    paper[y[inside], x[inside]] = 0
    return (pen / 2 + 0.5 - cv2.distanceTransform(paper, cv2.DIST_L2, 3)).clip(0, 1)


def _noise(shape: tuple[int, ...], tall: float, wide: float, rng: Rng) -> np.ndarray:
    coarse = rng.standard_normal((int(shape[0] / tall) + 2, int(shape[1] / wide) + 2), np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def _dirt(shape: tuple[int, ...], size: float, pen: float, rng: Rng) -> np.ndarray:
    """Specks, dashes, a blot, a long line, a frame, or a patch of grain."""
    page, kind = np.zeros(shape, np.float32), rng.integers(7)
    width, extent = max(1, round(pen * rng.uniform(0.3, 1.1))), np.array(shape[::-1])

    def line(*points: np.ndarray, width: int = width) -> None:
        cv2.polylines(page, [np.array(points, np.int32)], False, (1,), width)

    start = rng.random(2) * extent
    if kind == 0:
        for spot in rng.random((rng.integers(1, 8), 2)) * extent:
            line(spot, spot + rng.normal(0, 1.2, 2), width=int(rng.integers(1, width + 4)))
    elif kind == 1:  # level dashes, and the scraps of rubbed-out lines
        for spot in rng.random((rng.integers(1, 6), 2)) * extent:
            line(spot, spot + size * np.array([rng.uniform(0.15, 1.5), rng.normal(0, 0.04)]))
    elif kind == 2:
        line(start, start + rng.normal(0, size / 6, 2), width=int(size * rng.uniform(0.3, 0.8)))
    elif kind == 3:
        reach = rng.normal(0, 0.15, 2) + np.eye(2)[rng.integers(2)]
        for begin in np.arange(-4, 4, step := rng.choice([8, 1, 0.4])):
            end = begin + step * rng.uniform(0.7, 1)
            line(start + begin * size * reach, start + end * size * reach, width=width // 2 + 1)
    elif kind == 4:
        (a, b), (c, d) = rng.uniform(0, 0.6 * size, 2), extent - rng.uniform(0, 0.6 * size, 2)
        corners = np.roll([(a, b), (c, b), (c, d), (a, d)] * 2, rng.integers(4), axis=0)
        line(*corners[: rng.integers(3, 6)] + rng.normal(0, 1, 2), width=width // 2 + 1)
    else:
        tall, wide = rng.permutation([rng.uniform(1.5, 5), float(rng.choice([3, 6, 20]))])
        line(start, start + rng.normal(0, size, 2), width=int(size * rng.uniform(0.3, 1.3)))
        page *= (_noise(shape, tall, wide, rng) - rng.uniform(0, 1.2)).clip(0, 1)
    return page
