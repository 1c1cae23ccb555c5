"""From arrays and a model to a history."""

from .run import train
from .schedule import ramp
from .scoring import evaluate, predict
from .warping import warp

__all__ = ["evaluate", "predict", "ramp", "train", "warp"]
