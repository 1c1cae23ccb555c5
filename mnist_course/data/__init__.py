"""From files to arrays. Nothing here imports TensorFlow or Matplotlib."""

from .binary import read_idx
from .dataset import Dataset, Split
from .loading import MNIST_FOLDER, load

__all__ = ["MNIST_FOLDER", "Dataset", "Split", "load", "read_idx"]
