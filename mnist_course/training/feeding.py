"""Laying out images in one pool of memory, from which a graph picks its batches."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import tensorflow as tf

from ..data import Split
from .batches import Batches

Change = Callable[[np.ndarray], np.ndarray]

POOL_BYTES = 60_000 * 28 * 28  # all of MNIST
CHANGED_AHEAD = 2048  # images
MOST_STEPS = 2000  # in one call

# The last run's memory. Asking the system for more can take half as long as a small run.
_spare: deque[np.ndarray] = deque(maxlen=1)


class Feed:
    """The batches of a run of `steps`, each passed through `change` if there is one.

    A split goes into the pool once and for all if it fits. Otherwise the pool is filled afresh
    with up to `capacity` batches. Its size ignores the split's, since another would compile again.
    """

    def __init__(self, split: Split, batches: Batches, steps: int, change: Change | None) -> None:
        self.images, self.labels = np.ascontiguousarray(split.images), split.labels
        self.batches, self.end, self.change = batches, batches.taken + steps, change
        self.pixels = self.images.reshape(len(split), -1)
        room = CHANGED_AHEAD if change else POOL_BYTES // self.pixels[0].nbytes
        room = max(room, batches.batch_size)
        self.capacity = min(room // batches.batch_size, MOST_STEPS)
        dtype = np.dtype(np.float32 if change else self.pixels.dtype)
        size = room * self.pixels.shape[1] * dtype.itemsize
        self.memory = _memory(size)
        self.pool = self.memory[:size].view(dtype).reshape(room, -1)
        self.whole = not change and len(split) <= min(room, steps * batches.batch_size)
        self.changing: deque[Future[np.ndarray]] = deque()
        self.worker = ThreadPoolExecutor(1)
        held = len(split) if self.whole else 0
        # The copying goes on while the step is traced.
        self.copying = self.worker.submit(np.copyto, self.pool[:held], self.pixels[:held])

    def peek(self, count: int) -> tuple[tf.Tensor, ...]:
        """The pool, then rows of it and labels, of which the first `count` batches come next."""
        self.copying.result()
        rows = self.batches.peek(count)
        labels = self.labels[rows]
        if not self.whole:
            self._fill(rows, self.pool[: rows.size].reshape(*rows.shape, -1))
            rows = np.arange(rows.size)
        size = (self.capacity, self.batches.batch_size)
        pool = tf.experimental.dlpack.from_dlpack(self.pool.__dlpack__())  # with no copy
        return pool, *(tf.constant(np.resize(x.astype(np.int32), size)) for x in (rows, labels))

    def _fill(self, rows: np.ndarray, places: np.ndarray) -> None:
        if not self.change:
            np.take(self.pixels, rows, 0, places, "clip")
            return
        # One thread changes the batches in order, and keeps ahead while the steps run.
        ahead = self.batches.peek(min(len(rows) + self.capacity, self.end - self.batches.taken))
        for batch in ahead[len(self.changing) :]:
            self.changing.append(self.worker.submit(self.change, self.images[batch]))
        for place in places:
            place[:] = self.changing.popleft().result().reshape(place.shape)

    def close(self) -> None:
        """Stop changing batches that will never be used, and leave the memory for the next run."""
        self.worker.shutdown(wait=False, cancel_futures=True)
        if self.copying.done():
            _spare.append(self.memory)


def _memory(size: int) -> np.ndarray:
    """At least `size` bytes, at an address that TensorFlow can share: a multiple of 64."""
    with suppress(IndexError):
        if len(spare := _spare.pop()) >= size:
            return spare
    raw = np.zeros(size + 64, np.uint8)
    return raw[-raw.ctypes.data % 64 :]
