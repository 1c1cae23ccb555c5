"""A data set in memory: three splits of images and labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..errors import DataError, about
from .arrays import as_array, as_images
from .split import Split


@dataclass(frozen=True, eq=False)
class Dataset:
    """Images to learn from (`train`), to choose with (`validation`) and to report on (`test`).

    Labels run from 0 to `classes` − 1. `packaged` is true for the course's own copy of MNIST,
    the only data that the chapters' expected figures apply to.
    """

    train: Split
    validation: Split
    test: Split
    classes: int = 10
    packaged: bool = False

    def __post_init__(self) -> None:
        if not all(isinstance(part, Split) for part in (self.train, self.validation, self.test)):
            raise TypeError(
                "Each part of a Dataset is a Split(images, labels). "
                "To divide arrays into three, use Dataset.from_arrays(images, labels)."
            )

    @classmethod
    def from_arrays(
        cls, images: Any, labels: Any, writers: Any = None, names: Any = None, seed: int = 0
    ) -> Dataset:
        """Divide your own images at random: by writer if `writers` is given.

        Args:
            images: 28 × 28 or flat, with pixels from 0 to 255 or from 0 to 1.
            labels: Whole numbers from 0, one-hot rows, or the classes' names.
            writers: Who wrote each image.
            names: What the classes are called, in the order of their labels.
            seed: Fixes the division.
        """
        with about("`images`"):
            images = as_images(as_array(images))
        split = Split(images, labels, writers, names)
        if writers is not None:
            return cls.by_writer(split, seed=seed)
        check_learnable(split, "The data set")
        split = shuffled(split, seed)
        test = size_of_test(len(split))
        held = test + size_of_validation(len(split) - test)
        return cls(split[held:], split[test:held], split[:test], count_classes(split))

    @classmethod
    def by_writer(
        cls,
        split: Split,
        validation: Sequence[str] | None = None,
        test: Sequence[str] | None = None,
        seed: int = 0,
    ) -> Dataset:
        """Divide a split so that nobody's writing is in two parts.

        Args:
            split: Images with their `writers`. Those whose writer is "" always train.
            validation: Whose images to choose with. By default, a random seventh of the writers.
            test: Whose images to report on. By default, another seventh.
            seed: Fixes those choices, and the order of the shuffled training images.
        """
        if split.writers is None:
            raise DataError("This split has no writers. Make it as Split(images, labels, writers).")
        everyone = set(split.writers.tolist()) - {""}
        groups = [g if g is None else np.array(g, str, ndmin=1) for g in (validation, test)]
        named = [str(name) for group in groups if group is not None for name in set(group)]
        for name in named:
            if name not in everyone:
                raise DataError(f"Nobody is called {name!r}. The writers are {sorted(everyone)}.")
            if named.count(name) > 1:
                raise DataError(f"{name!r} is in both validation and test. Choose one.")
        free = np.random.default_rng(seed).permutation(sorted(everyone - set(named)))
        count, masks = size_of_test(len(everyone)), []
        enough = len(free) >= count * sum(group is None for group in groups)
        for group in groups:
            if group is None:
                group, free = free[:count], free[count:]
            masks.append(np.isin(split.writers, group))
        train = split[~(masks[0] | masks[1])]
        if not enough or not len(train):
            raise DataError(
                f"There are {len(everyone)} writer(s): too few to have different people for "
                "training, validation and testing. Collect more, or divide at random with "
                "Dataset.from_arrays(split.images, split.labels)."
            )
        return cls(shuffled(train, seed), split[masks[0]], split[masks[1]], count_classes(split))

    @property
    def names(self) -> tuple[str, ...] | None:
        """What the classes are called, if they have names."""
        return self.train.names or self.test.names

    def with_train(self, split: Split) -> Dataset:
        """The same validation and test images, with `split` to learn from."""
        data = replace(self, train=split)
        names = (split[:0] + self.test[:0]).names if self.test.names else split.names
        classes = max(self.classes, count_classes(split))
        return replace(data, train=replace(split, names=names), classes=classes)

    def without_validation(self) -> Dataset:
        """The same data with the validation images put back in front of the training images."""
        return replace(self, train=self.validation + self.train, validation=self.validation[:0])

    def first(self, count: int) -> Dataset:
        """The same data with only the first `count` training images."""
        return replace(self, train=self.train[:count])


def size_of_test(count: int) -> int:
    """A seventh, as in MNIST."""
    return max(1, count // 7)


def size_of_validation(count: int) -> int:
    """A tenth of the training images, and 5,000 at most."""
    return min(5000, max(1, count // 10))


def shuffled(split: Split, seed: int) -> Split:
    return split[np.random.default_rng(seed).permutation(len(split))]


def count_classes(split: Split) -> int:
    return len(split.names) if split.names else 1 + int(split.labels.max(initial=0))


def check_learnable(split: Split, source: str) -> None:
    if len(split) < 3 or split.labels.min() == split.labels.max():
        raise DataError(
            f"{source} has too little to learn from: {len(split):,} training images in "
            f"{len(set(split.labels))} class(es). Give at least three images and two classes."
        )
