"""Turning, scaling and shifting a batch of images, in operations that XLA can compile."""

import tensorflow as tf

from .compiler import reshaped, stored


def warp(images: tf.Tensor, degrees: tf.Tensor, scale: tf.Tensor, shift: tf.Tensor) -> tf.Tensor:
    """Turn, enlarge and move each image by its own amounts, about its centre.

    Args:
        images: N × height × width.
        degrees: N angles, clockwise.
        scale: N factors; above 1 enlarges.
        shift: N × 2 distances in pixels, right and down.

    Returns:
        Float images of the same shape. What comes in from outside the frame is 0.
    """
    images, degrees, scale, shift = (tf.cast(x, "float32") for x in (images, degrees, scale, shift))
    count, height, width = images.shape
    angle = degrees[:, None, None] * (3.141592653589793 / 180)
    cos, sin = tf.cos(angle) / scale[:, None, None], tf.sin(angle) / scale[:, None, None]

    # Where each output pixel comes from, in a copy with a blank border to read outside the frame.
    x = tf.range(width, dtype="float32") - (width - 1) / 2 - shift[:, 0, None, None]
    y = tf.range(height, dtype="float32")[:, None] - (height - 1) / 2 - shift[:, 1, None, None]
    column = tf.clip_by_value(cos * x + sin * y + (width + 1) / 2, 0, width + 1)
    row = tf.clip_by_value(cos * y - sin * x + (height + 1) / 2, 0, height + 1)
    pixels = reshaped(tf.pad(images, [[0, 0], [1, 2], [1, 2]]), (-1,))

    # Blend the four pixels round that point.
    left, top = tf.floor(column), tf.floor(row)
    first_row = tf.range(count)[:, None, None] * (height + 3)
    corner = stored((first_row + tf.cast(top, "int32")) * (width + 3) + tf.cast(left, "int32"))
    a, b, c, d = (tf.gather(pixels, corner + step) for step in (0, 1, width + 3, width + 4))
    upper, lower = a + (b - a) * (column - left), c + (d - c) * (column - left)
    return upper + (lower - upper) * (row - top)
