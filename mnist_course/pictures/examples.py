"""Generated photos: MNIST digits redrawn large, with a pen, on paper, in poor light."""

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

Colour = tuple[int, int, int]


def write(
    images: np.ndarray, columns: int = 1, *, cell: int = 168, pen: float | None = None
) -> np.ndarray:
    """Ink (0 to 1) of `images` in rows, each `cell` pixels square.

    With `pen`, each stroke is traced along its middle by a pen that many pixels wide.
    """
    page = np.zeros((-(-len(images) // columns) * cell, columns * cell), np.float32)
    for index, image in enumerate(images):
        large = np.asarray(Image.fromarray(image).resize((cell, cell), Image.Resampling.BICUBIC))
        ink = (large / 255 - 0.4) * 6
        if pen:
            smooth = ndimage.gaussian_filter(large, cell / 80)
            # Dents in a bold stroke are small loops, which a fine pen would leave open.
            dents = ndimage.black_tophat(smooth, cell // 8) > 50
            middle = _skeleton((smooth > 100) & ~dents)
            ink = pen / 2 + 0.5 - ndimage.distance_transform_edt(~middle)
        top, left = (cell * place for place in divmod(index, columns))
        page[top : top + cell, left : left + cell] = np.clip(ink, 0, 1)
    return page


def photograph(
    ink: np.ndarray,
    *,
    colour: Colour = (35, 45, 130),
    paper: Colour = (236, 231, 218),
    ruled: int = 0,
    squared: bool = False,
    desk: Colour | None = None,
    tilt: float = 0,
    shadow: float = 0.3,
    seed: int = 0,
) -> Image.Image:
    """A photo of `ink`. `ruled` is the gap between lines; `shadow` is the share of light lost."""
    rng = np.random.default_rng(seed)
    page = np.full((*ink.shape, 3), paper, np.float32)
    if ruled:
        page[(np.arange(ink.shape[0]) + rng.integers(ruled)) % ruled < 2] = (160, 182, 210)
        if squared:
            page[:, (np.arange(ink.shape[1]) + rng.integers(ruled)) % ruled < 2] = (160, 182, 210)
        else:
            page[:, ink.shape[1] // 12 :][:, :2] = (215, 95, 105)
    page += ink[..., None] * (np.array(colour, np.float32) - page)
    picture = Image.fromarray(page.astype(np.uint8))
    if desk:
        picture = ImageOps.expand(picture, max(ink.shape) // 10, desk)
    picture = picture.rotate(tilt, Image.Resampling.BICUBIC, fillcolor=desk or paper)

    y, x = np.ogrid[-1 : 1 : picture.height * 1j, -1 : 1 : picture.width * 1j]
    side = rng.uniform(0, 2 * np.pi)
    edge = np.tanh(8 * (x * np.cos(side) + y * np.sin(side) - rng.uniform(-0.4, 0.4)))
    light = (1 - shadow * (1 + edge) / 2) * (1 - shadow * (x**2 + y**2) / 4)
    grain = 3 * rng.standard_normal((picture.height, picture.width, 1), np.float32)
    lit = np.asarray(picture) * light[..., None].astype(np.float32) + grain
    return Image.fromarray(np.clip(lit, 0, 255).astype(np.uint8))


def _skeleton(shape: np.ndarray) -> np.ndarray:
    """Peel pixels off a shape until only a line is left (Guo and Hall's thinning, 1989)."""
    shape, before = np.pad(shape, 1), np.empty(0)
    while not np.array_equal(shape, before):
        before = shape.copy()
        for view in shape, shape[::-1, ::-1]:
            steps = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]
            ring = np.array([np.roll(view, step, (0, 1)) for step in steps])
            sides, corners = ring[::2], ring[1::2]
            later = corners | np.roll(sides, -1, axis=0)
            bridges = (~sides & later).sum(axis=0) != 1
            near = np.minimum((sides | corners).sum(axis=0), later.sum(axis=0))
            view &= bridges | (near < 2) | (near > 3) | ((ring[4] | ring[5] | ~ring[7]) & ring[6])
    return shape[1:-1, 1:-1]
