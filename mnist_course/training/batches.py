"""Which images each step sees."""

from collections.abc import Iterator
from itertools import count, repeat
from typing import Literal

import numpy as np

Order = Literal["shuffled", "file", "repeat"]


class Batches:
    """An endless supply of full batches. One that meets an epoch's end carries on into the next."""

    def __init__(self, images: int, batch_size: int, order: Order, seed: int) -> None:
        random = np.random.default_rng(seed)
        self.passes: Iterator[np.ndarray]
        if order == "shuffled":
            self.passes = (random.permutation(images) for _ in count())
        elif order == "file":
            self.passes = repeat(np.arange(images))
        elif order == "repeat":
            self.passes = repeat(random.permutation(images)[:batch_size])
        else:
            raise ValueError(f'order must be "shuffled", "file" or "repeat", not {order!r}.')
        self.batch_size = batch_size
        self.waiting = np.empty(0, np.int32)

    def take(self, steps: int) -> np.ndarray:
        """The row numbers of the next batches, steps × batch_size."""
        needed = steps * self.batch_size
        parts, have = [self.waiting], len(self.waiting)
        while have < needed:
            parts.append(next(self.passes))
            have += len(parts[-1])
        rows = np.concatenate(parts, dtype=np.int32) if len(parts) > 1 else self.waiting
        self.waiting = rows[needed:]
        return rows[:needed].reshape(steps, self.batch_size)
