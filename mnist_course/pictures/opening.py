"""From a picture file to upright, opaque, 8-bit colour of a workable size."""

import math
import warnings
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image, ImageOps, ImageStat, UnidentifiedImageError
from scipy import ndimage

from ..errors import DataError

pillow_heif.register_heif_opener()

# Named, because Pillow would hand some other formats to outside programs.
FORMATS = ["JPEG", "PNG", "AVIF", "HEIF", "WEBP", "GIF", "BMP", "TIFF", "PPM", "JPEG2000"]
MAX_PIXELS = 150_000_000
WORKING_PIXELS = 3_200_000
WORKING_SIDE = 6_000
TOO_LARGE = f"it has more than {MAX_PIXELS:,} pixels. Crop it, or save a smaller copy."


def open_picture(path: str | Path) -> Image.Image:
    """The picture as RGB, the right way up, and reduced if it has over 3 million pixels."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow warns from 89 million pixels, below our limit
            with Image.open(Path(path).expanduser(), formats=FORMATS) as stored:
                return _with_margin(_decode(stored))
    except DataError as error:
        cause = str(error)
    except Image.DecompressionBombError:
        cause = TOO_LARGE
    except FileNotFoundError:
        cause = f"there is no such file. Check the name; the current folder is {Path.cwd()}."
    except (IsADirectoryError, PermissionError) as error:
        cause = f"it cannot be opened ({error.strerror}). Name one picture that you may read."
    except UnidentifiedImageError:
        cause = "it is empty, or is not a picture. Export it as a JPEG or PNG, and try that."
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError) as error:
        cause = f"the picture is damaged or cut short ({error}). Copy or export it again."
    raise DataError(f"{path}: {cause}")


def _decode(picture: Image.Image) -> Image.Image:
    if picture.width * picture.height > MAX_PIXELS:
        raise DataError(TOO_LARGE)
    if min(picture.size) < 3 or max(picture.size) < 8:
        raise DataError("it has too few pixels to hold a digit. Use a larger picture.")
    # A phone's JPEG (MPO) holds extra pictures too, but they are previews and depth maps.
    if picture.format != "MPO" and getattr(picture, "is_animated", False):
        raise DataError("it has several pages or frames. Save the one you want by itself.")
    factor = _reduction(picture)
    picture.draft(None, (-(-picture.width // factor), -(-picture.height // factor)))
    ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode[0] in "IF":  # 16 or 32 bits, which `convert` would clip at 255
        values = np.nan_to_num(np.array(picture, np.float32), copy=False, posinf=0, neginf=0)
        values -= values.min(initial=0)
        values *= 255 / (values.max() or 1)
        picture = Image.fromarray(values.astype(np.uint8))
    if picture.has_transparency_data:
        picture = picture.convert("RGBA")
    elif picture.mode not in ("L", "RGB"):
        picture = picture.convert("L" if picture.mode == "1" else "RGB")
    picture = picture.reduce(_reduction(picture))
    if picture.mode == "RGBA":  # pale ink needs a dark backing, and dark ink a pale one
        drawn = ImageStat.Stat(picture.convert("L"), picture.getchannel("A")).median[0]
        backing = Image.new("RGBA", picture.size, "black" if drawn > 127 else "white")
        picture = Image.alpha_composite(backing, picture)
    if max(picture.size) < 128:
        picture = ImageOps.scale(picture, 256 // max(picture.size))
    return picture.convert("RGB")


def _reduction(picture: Image.Image) -> int:
    by_area = math.sqrt(picture.width * picture.height / WORKING_PIXELS)
    return math.ceil(max(by_area, max(picture.size) / WORKING_SIDE))


def _with_margin(picture: Image.Image) -> Image.Image:
    """Give paper back to a digit cropped so tightly that it touches all four sides.

    Later steps take whatever runs from edge to edge for a desk or a ruled line.
    """
    small = np.asarray(picture.reduce(max(picture.size) // 400 + 1), np.int16)
    paper = np.median(np.concatenate([small[0], small[-1], small[:, 0], small[:, -1]]), axis=0)
    contrast = np.abs(small - paper).max(axis=2)
    shapes, _ = ndimage.label(contrast > max(contrast.max() / 2, 30), np.ones((3, 3)))
    shape = shapes == 1 + np.bincount(shapes.ravel(), minlength=2)[1:].argmax()
    sides = [shape[:3].any(0), shape[-3:].any(0), shape[:, :3].any(1), shape[:, -3:].any(1)]
    if not all(1 <= ndimage.label(side)[1] <= 3 for side in sides):
        return picture
    sharp = np.abs(np.diff(contrast))[np.diff(shape)] > 8  # as a shadow's edge is not
    down, across = (side // 8 + 1 for side in shape.shape)
    inner = shape[down:-down, across:-across]  # a frame leaves this empty, and a page fills it
    if not 0.2 * shape.sum() < inner.sum() < 0.75 * inner.size or sharp.sum() <= sharp.size / 2:
        return picture
    small[ndimage.maximum_filter(shape, 7)] = paper
    blank = np.asarray(Image.fromarray(small.astype(np.uint8)).resize((5, 5)).resize(picture.size))
    margin = max(picture.size) // 4
    page = Image.fromarray(np.pad(blank, ((margin, margin), (margin, margin), (0, 0)), mode="edge"))
    page.paste(picture, (margin, margin))
    return page
