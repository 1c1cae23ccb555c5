"""Photos of filled sheets to labelled images."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from ..data import Split
from ..errors import DataError
from ..pictures import open_picture
from ..pictures.ink import darkness
from ..pictures.opening import FORMATS
from ..pictures.prepare import prepare
from .form import AREA, BOX, BOXES, CODE, CODES, CORNERS, LABELS, TITLE

SCALE = 6  # pixels to the millimetre, once the sheet has been laid flat
RIM = 1 * SCALE  # how far outside its box a stroke is followed
SLACK = 3 * SCALE  # how far a box may stray from its place, on paper that is not flat
SIDE = BOX * SCALE + 2 * RIM


def read(folder: str | Path) -> Split:
    """The digits on every photo of a sheet in `folder`, with their labels and writers.

    The writer of `ann.jpg` is "ann", and so is the writer of every photo in a folder `ann`.
    Empty and shaded-in boxes are left out. The path of one photo will do in place of a folder.
    """
    folder = Path(folder).expanduser()
    images, labels, writers = [], [], []
    for path, writer in _photos(folder).items():
        digits = _read_photo(path)
        images += list(digits.values())
        labels += [LABELS[box] for box in digits]
        writers += [writer] * len(digits)
    return Split(np.stack(images), np.array(labels), np.array(writers))


def _photos(folder: Path) -> dict[Path, str]:
    """Each photo, and its writer."""
    if not folder.is_dir():
        return {folder: folder.stem}
    suffixes = {suffix for suffix, kind in Image.registered_extensions().items() if kind in FORMATS}
    photos = {}
    for path in sorted(folder.rglob("*")):
        parts, suffix = path.relative_to(folder).parts, path.suffix.lower()
        if not path.is_file() or any(part.startswith((".", "__MACOSX")) for part in parts):
            continue
        if suffix == ".pdf" and TITLE.encode("utf-16-be") not in path.read_bytes():
            raise DataError(f"{path}: a PDF cannot be read. Export each page as a JPEG instead.")
        if suffix in suffixes:
            photos[path] = parts[0] if len(parts) > 1 else path.stem
    if not photos:
        raise DataError(f"{folder}: it holds no photos. Put in a JPEG, PNG or HEIC of each sheet.")
    return photos


def _read_photo(path: Path) -> dict[int, np.ndarray]:
    """The image in each box that holds a digit, by the box's number."""
    flat = _laid_flat(np.asarray(open_picture(path)), path)
    ink = darkness(flat, 3 * SCALE)
    outline = np.zeros((SIDE, SIDE), np.float32)
    cv2.rectangle(outline, (RIM, RIM), (SIDE - RIM - 1, SIDE - RIM - 1), (1,), 2)
    places = [_box_at(ink, outline, corner) for corner in BOXES]
    boxes = np.stack([ink[place] for place in places])
    band = cv2.dilate(outline, np.ones((7, 7))) > 0
    # Whatever most boxes have along their outline was printed.
    print_ = 1.4 * cv2.dilate(np.median(boxes, axis=0), np.ones((3, 3))) * band
    digits = {}
    for number, (box, place) in enumerate(zip(boxes, places, strict=True)):
        strokes = _strokes(np.where(box > print_ + 0.03, box, 0), band)
        if strokes.any() and not _shaded_in(flat[place], strokes):
            digits[number] = prepare(strokes)
    if not digits:
        raise DataError(f"{path}: every box on this sheet is empty. Take it out of the folder.")
    return digits


def _laid_flat(photo: np.ndarray, path: Path) -> np.ndarray:
    """The printed area, upright and seen from straight above, with a margin of 2 × `SLACK`."""
    settings = cv2.aruco.DetectorParameters()
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    settings.adaptiveThreshWinSizeMin, settings.adaptiveThreshWinSizeStep = 15, 30
    settings.adaptiveThreshWinSizeMax = 45
    seen, numbers, _ = cv2.aruco.ArucoDetector(CODES, settings).detectMarkers(photo)
    codes = [(n, at) for n, at in zip(np.ravel(numbers), seen, strict=False) if n in CORNERS]
    square = CODE * np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    if len(codes) > len(CORNERS):  # handwriting now and then resembles a code, but is smaller
        largest = max(cv2.contourArea(at) for _, at in codes)
        codes = [(n, at) for n, at in codes if cv2.contourArea(at) > largest / 4]
    if len(dict(codes)) < len(codes):
        raise DataError(f"{path}: it shows more than one sheet. Photograph each by itself.")
    if len(codes) < 3:
        raise DataError(
            f"{path}: only {len(codes)} of the sheet's 4 corner squares can be seen. Photograph "
            "the whole sheet, in focus and not mirrored. For digits on plain paper, use "
            "read_digits."
        )
    wanted = (
        np.concatenate([square + CORNERS[int(number)] for number, _ in codes]) * SCALE + 2 * SLACK
    )
    found = np.concatenate([at.reshape(4, 2) for _, at in codes])
    matrix, _ = cv2.findHomography(found, wanted - 0.5)
    size = [side * SCALE + 4 * SLACK for side in AREA]
    return cv2.warpPerspective(photo, matrix, size, borderMode=cv2.BORDER_REPLICATE)


def _box_at(ink: np.ndarray, outline: np.ndarray, corner: np.ndarray) -> tuple[slice, slice]:
    """Where the box that was printed at `corner` really lies."""
    left, top = np.round(corner * SCALE).astype(int) + SLACK - RIM
    near = np.minimum(ink[top:, left:][: SIDE + 2 * SLACK, : SIDE + 2 * SLACK], 0.15)
    across, down = cv2.minMaxLoc(cv2.matchTemplate(near, outline, cv2.TM_CCORR))[3]
    return np.s_[top + down : top + down + SIDE, left + across : left + across + SIDE]


def _strokes(box: np.ndarray, band: np.ndarray) -> np.ndarray:
    """A box's ink, 0 to 1, without specks, scraps of its outline or its neighbours' tails."""
    inside = ~band & np.pad(np.ones((BOX * SCALE,) * 2, bool), RIM)
    pen, grain = np.percentile(box[inside], [99.5, 50])
    ink = box > max(0.3 * pen, 0.06 + 2 * grain)
    # Pieces within a millimetre of each other count as one, so that a faint stroke adds up.
    count, groups = cv2.connectedComponents(cv2.dilate(ink.view(np.uint8), np.ones((SCALE, SCALE))))
    weights = np.bincount(groups[ink & inside], minlength=count)
    ink &= (weights > max(0.1 * weights.max(), 2 * SCALE))[groups.astype(int)]
    if cv2.boundingRect((ink & inside).view(np.uint8))[3] < 2.5 * SCALE:
        return np.zeros_like(box)
    return np.minimum(ink * box / np.percentile(box[ink], 70), 1)


def _shaded_in(box: np.ndarray, strokes: np.ndarray) -> bool:
    """Whether a box is full of scribble, or so evenly dark that its middle passed for paper."""
    within = np.pad(np.ones((SIDE - 4 * RIM,) * 2, bool), 2 * RIM)
    grey = box.mean(axis=2)
    rim = np.percentile(grey[np.pad(np.zeros((SIDE - 4,) * 2, bool), 2, constant_values=True)], 25)
    return bool((strokes[within] > 0).mean() > 0.5 or np.median(grey[within]) < 0.75 * rim)
